<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="zh">
  <!-- The dump behind `zhcorpus run` with its sample option. Every place, person and work in it is fictional. -->
  <siteinfo>
    <sitename>Sample</sitename>
    <dbname>zhwiki</dbname>
    <base>https://example.org/wiki/Main_Page</base>
  </siteinfo>
  <page>
    <title>霧溪鎮</title>
    <ns>0</ns>
    <id>1</id>
    <revision>
      <id>1001</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">{{NoteTA|G1=嵐州地名|1=zh-cn:维尔林; zh-tw:韋爾琳;}}
{{Infobox 城鎮
| 名稱 = 霧溪鎮
| county = [[青嶺縣]]
| 人口 = 48210
| 圖片 = [[File:Wuxi bridge.jpg|200px]]
}}
'''霧溪鎮'''（{{lang-en|Mistbrook}}）是[[嵐州]]東部的一座小鎮，面積{{convert|82|km2|sqmi}}，因[[霧溪]]穿鎮而過得名&lt;ref&gt;{{cite book|title=霧溪志|year=1931}}&lt;/ref&gt;。海拔{{wikidata|property|P2044}}米。{{As of|2020}}，全鎮共有{{formatnum:48210}}人。

== 歷史 ==
[[File:Wuxi ferry.jpg|thumb|舊時的[[渡口]]]]
最早的居民沿著河岸種茶，隨著洛汶港開埠，這裡成為著名的茶葉集散地。學者韋爾琳曾在鎮上的{{link-en|青嵐學院|Bluemist College}}任教。{{來源請求|time=2024-01-01}}

== 氣候 ==
{| class="wikitable"
! rowspan="2" | 季節 !! rowspan="2" | 月份 !! colspan="2" | 氣溫（°C）
|-
! 最高 !! 最低
|-
| rowspan="2" | 冬 || 一月 || 9 || 2
|-
| 二月 || 11 || 4
|-
| 夏 || 七月 || 31 || 23
|}

== 參考資料 ==
{{reflist}}
{{嵐州城鎮}}
[[Category:嵐州城鎮]]</text>
    </revision>
  </page>
  <page>
    <title>雾溪</title>
    <ns>0</ns>
    <id>2</id>
    <revision>
      <id>1002</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">{{Otheruses|other=同名的城镇|雾溪镇}}
'''雾溪'''是[[岚州]]的一条河流，发源于[[岚山]]北麓，全长{{convert|37|km|mi}}，向东流入[[岚湖]]。河口位于{{coord|31|12|N|118|40|E}}。

== 水文 ==
雾溪夏季水量最大，年径流量约为4.1×10&lt;sup&gt;8&lt;/sup&gt;立方米。上游多峡谷，下游河面宽阔，可以通行小船。&lt;!-- 待补充 --&gt;

=== 支流 ===
* [[青石涧]]：在雾溪镇以西汇入。
* -{乾}-沟：常年干涸，只在雨季有水。

== 外部链接 ==
* [https://example.org/wuxi 雾溪水文站]
[[分类:岚州河流]]</text>
    </revision>
  </page>
  <page>
    <title>林遠舟</title>
    <ns>0</ns>
    <id>3</id>
    <revision>
      <id>1003</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">{{Infobox person|name=林遠舟|birth_date={{birth date|1902|3|4}}}}
'''林遠舟'''（{{bd|1902年|3月4日|1981年|11月20日|catIdx=Lin}}），[[表字|字]]'''-{子帆}-'''，[[嵐州]][[霧溪鎮]]人，畫家、教育家，著有《[[霧溪集]]》。

== 生平 ==
林遠舟早年畢業於{{tsl|en|Bluemist College|青嵐學院}}，後來帶著畫具走遍嵐州的山村。1931年，他在家鄉創辦美術學校，並擔任校長{{efn|一說為1932年。}}。他曾寫道：
{{quote|溪水長流，不問歸期。}}

== 作品 ==
# 《嵐山曉霧》（1928年）
# 《渡口》（1935年）

== 註釋 ==
{{notelist}}
{{DEFAULTSORT:Lin}}
[[Category:嵐州畫家]]</text>
    </revision>
  </page>
  <page>
    <title>岚氏定理</title>
    <ns>0</ns>
    <id>4</id>
    <revision>
      <id>1004</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''岚氏定理'''是[[几何学]]中的一个定理，由{{le|托马斯·维尔林|Tomas Verlin}}于1948年首先证明。它指出，若&lt;math&gt;a&lt;/math&gt;、&lt;math&gt;b&lt;/math&gt;为正数，则
:&lt;math&gt;\frac{a+b}{2} \ge \sqrt{ab}&lt;/math&gt;
其中等号当且仅当&lt;math&gt;a=b&lt;/math&gt;时成立。

== 应用 ==
该定理可以用来估计{{pi}}的值，误差不超过{{frac|1|100}}。下面的程序验证了一个例子：
&lt;syntaxhighlight lang="python"&gt;
def holds(a, b):
    return (a + b) / 2 &gt;= (a * b) ** 0.5
&lt;/syntaxhighlight&gt;

== 参见 ==
* [[平均数]]
[[Category:几何定理]]</text>
    </revision>
  </page>
  <page>
    <title>霧澤站</title>
    <ns>0</ns>
    <id>5</id>
    <revision>
      <id>1005</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">{{日本車站資訊
|車站名稱 = 霧澤
}}
'''霧澤站'''（{{jpn|j=霧沢駅|hg=きりさわえき|rm=Kirisawa eki}}）是位於{{JPN}}的一座[[鐵路車站]]，屬於{{線路|鷺羽}}。車站於{{start date|1962|4|1}}啟用，現為無人車站。

== 車站結構 ==
本站是[[地面車站]]，設有兩座[[側式月台]]，兩者以天橋相連。月台配置如下：
{|
| 1 || 上行
|}
[[Category:鷺羽線車站]]</text>
    </revision>
  </page>
  <page>
    <title>岚州冬青</title>
    <ns>0</ns>
    <id>6</id>
    <revision>
      <id>1006</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">{{Speciesbox|genus=Ilex|species=lanensis}}
'''岚州冬青'''（[[学名]]：{{lang|la|''Ilex lanensis''}}）为[[冬青科]][[冬青属]]的植物，分布于[[岚州]]东部，生长于海拔{{convert|600|-|1200|m|ft}}的山地林中。植株高约3&amp;nbsp;米，叶片含有少量{{chem|Ca|C|2|O|4}}，果实在冬季成熟，是多种鸟类的食物。
{{植物小作品}}
[[Category:冬青属]]</text>
    </revision>
  </page>
  <page>
    <title>奧維爾</title>
    <ns>0</ns>
    <id>7</id>
    <revision>
      <id>1007</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''奧維爾'''（{{lang-fr|Orvelle}}，{{IPA-fr|ɔʁvɛl}}）是一個位於河谷之中的[[市鎮]]，以出產-{zh-cn:奶酪;zh-tw:起司;zh-hk:芝士}-聞名。人口{{wikidata|property|P1082}}人（{{wikidata|qualifier|P1082|P585}}）。當地的教堂建於12世紀，至今仍保存著完整的鐘樓。奧維爾與[[霧溪鎮]]於1998年結為友好城鎮。
[[Category:市鎮]]</text>
    </revision>
  </page>
  <page>
    <title>青嵐學院</title>
    <ns>0</ns>
    <id>8</id>
    <revision>
      <id>1008</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">{{NoteTA|G1=嵐州地名}}
'''青嵐學院'''是一所位於[[洛汶]]的私立學校，創辦於1887年，設有文學院和理學院。
; 文學院 : 設於東區，以歷史學和語言學見長。
; 理學院 : 設於西區，擁有一座天文台。

== 校友 ==
{{div col|2}}
* [[林遠舟]]，畫家
* {{link-ja|霧野遙|霧野はるか}}，漫畫家
{{div col end}}
[[Category:嵐州學校]]</text>
    </revision>
  </page>
  <page>
    <title>岚湖</title>
    <ns>0</ns>
    <id>9</id>
    <revision>
      <id>1009</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''岚湖'''是[[岚州]]最大的[[淡水湖]]，面积约为{{#expr:12*17}}平方公里，平均水深{{cvt|9|m}}。湖水主要来自[[雾溪]]，经[[洛汶河]]流入大海。

== 生态 ==
每年冬季，数以万计的候鸟在湖区停留。1985年，当地政府在北岸设立自然保护区，禁止围湖造田。湖中有岛屿七座，其中最大的是[[鹭羽岛]]。
&lt;gallery&gt;
File:Lan lake.jpg|岚湖的日出
&lt;/gallery&gt;
[[Category:岚州湖泊]]</text>
    </revision>
  </page>
  <page>
    <title>紙潮</title>
    <ns>0</ns>
    <id>10</id>
    <revision>
      <id>1010</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">《'''紙潮'''》（{{lang-en|''Paper Tides''}}）是2016年上映的一部劇情片，由[[蘇見微]]執導，片長108分鐘。

== 劇情 ==
{{nihongo|霧野遙|霧野はるか|Kirino Haruka}}回到海邊的故鄉，發現父親留下一箱沒有寄出的信。她循著信上的地址逐一拜訪，終於明白父親為什麼說「潮水會記得」。
[[Category:2016年電影]]</text>
    </revision>
  </page>
  <page>
    <title>嵐 (消歧義)</title>
    <ns>0</ns>
    <id>11</id>
    <revision>
      <id>1011</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''嵐'''可以指：
* [[嵐州]]
* [[嵐湖]]
{{disambig}}</text>
    </revision>
  </page>
  <page>
    <title>岚州车站列表</title>
    <ns>0</ns>
    <id>12</id>
    <revision>
      <id>1012</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">{{Unreferenced}}
{| class="wikitable"
| [[雾泽站]]
|}
[[Category:列表]]</text>
    </revision>
  </page>
  <page>
    <title>雾溪镇</title>
    <ns>0</ns>
    <id>13</id>
    <redirect title="霧溪鎮" />
    <revision>
      <id>1013</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">#重定向 [[霧溪鎮]]</text>
    </revision>
  </page>
  <page>
    <title>Talk:雾溪</title>
    <ns>1</ns>
    <id>14</id>
    <revision>
      <id>1014</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">河长的来源是什么？</text>
    </revision>
  </page>
  <page>
    <title>Template:線路</title>
    <ns>10</ns>
    <id>15</id>
    <revision>
      <id>1015</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">[[{{{1}}}線|{{{1}}}{{#if:{{{2|}}}|{{{2}}}|本}}線]]&lt;noinclude&gt;{{Documentation}}&lt;/noinclude&gt;</text>
    </revision>
  </page>
  <page>
    <title>Template:嵐州城鎮</title>
    <ns>10</ns>
    <id>16</id>
    <revision>
      <id>1016</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">{{Navbox|title=嵐州城鎮|list1=[[霧溪鎮]]}}</text>
    </revision>
  </page>
  <page>
    <title>Module:CGroup/嵐州地名</title>
    <ns>828</ns>
    <id>17</id>
    <revision>
      <id>1017</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">local Item = require('Module:CGroup/core').Item
return { name = '嵐州地名', content = {
  Item('Lowen', 'zh-cn:罗温; zh-tw:洛汶;'),
} }</text>
    </revision>
  </page>
  <page>
    <title>Template:Infobox 城鎮</title>
    <ns>10</ns>
    <id>18</id>
    <revision>
      <id>1018</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">{{Infobox
| above = {{{名稱|}}}
| image = {{{圖片|}}}
| label1 = 所屬縣
| data1 = {{{county|{{{縣|}}}}}}
| label2 = [[人口]]
| data2 = {{#if:{{{人口|}}}|{{formatnum:{{{人口}}}}}人}}
| label3 = 郵遞區號
| data3 = {{{postcode|}}}
}}</text>
    </revision>
  </page>
</mediawiki>
