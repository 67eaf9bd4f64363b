"""Families of invented stubs, as bots write them."""

import random

_NAME_CHARACTERS = (
    "安白宝北波布采长城达大丹德东法方丰福甘高格古光海汉和河红花华黄吉佳江金卡康克拉"
    "兰乐里利林龙罗马梅明南宁平青清泉沙山石水斯塔泰特天文西溪新兴阳永玉云中"
)
_PROVINCES = ["河北省", "山西省", "辽宁省", "江苏省", "浙江省", "安徽省", "福建省", "湖南省", "四川省", "云南省"]
_FINDERS = ["林肯近地小行星研究小组", "太空监视", "小林隆男", "卡尔·雷睦斯", "柳德米拉·切尔尼赫", "爱德华·鲍威尔"]
_SITES = ["索科罗", "基特峰", "大泉", "海德堡", "克里米亚", "帕洛马山", "拉西拉天文台"]
_LANDS = ["中国大陆", "日本", "印度", "越南", "巴西", "马达加斯加", "台湾", "澳大利亚", "墨西哥"]


def _name(generator, longest=3):
    return "".join(generator.choices(_NAME_CHARACTERS, k=generator.randint(2, longest)))


def _latin(generator):
    return "".join(generator.choices("abcdeilmnoprstu", k=generator.randint(6, 11)))


def _asteroid(generator):
    title = f"小行星{generator.randint(1000, 99999)}"
    day = f"{generator.randint(1900, 2020)}年{generator.randint(1, 12)}月{generator.randint(1, 28)}日"
    finder, site = generator.choice(_FINDERS), generator.choice(_SITES)
    return title, (
        f"{title}（{_latin(generator).title()}）是一颗围绕太阳公转的小行星。{day}，{finder}在{site}发现了此天体。"
        f"这颗小行星的绝对星等为{generator.uniform(8, 20):.2f}等。"
    )


def _village(generator):
    title = f"{_name(generator)}村"
    place = f"{generator.choice(_PROVINCES)}{_name(generator)}市{_name(generator)}县{_name(generator)}镇"
    return title, f"{title}是中华人民共和国{place}下辖的一个行政村，人口{generator.randint(100, 5000)}人。"


def _species(generator):
    genus = _name(generator) + generator.choice("草兰蕨藤花")
    title = _name(generator) + genus
    lands = "、".join(generator.sample(_LANDS, generator.randint(1, 3)))
    return title, (
        f"{title}（学名：{_latin(generator).title()} {_latin(generator)}）为{_name(generator)}科{genus}属的植物。"
        f"分布在{lands}等地，生长于海拔{generator.randint(1, 30)}00米的地区，目前尚未由人工引种栽培。"
    )


def families(size, seed=1):
    """Three lists of `size` stubs, each a title and a text."""
    generator = random.Random(seed)
    return [[make(generator) for _ in range(size)] for make in (_asteroid, _village, _species)]
