"""A model's shape and weights as the keys and tensors of a GGUF file.

llama.cpp's own converter knows many more architectures, but refuses any tokenizer that it has not seen before.
"""

from typing import Any

import gguf
import numpy as np

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.extras import import_extra

_ARCHITECTURES = {
    "LlamaForCausalLM": gguf.MODEL_ARCH.LLAMA,
    "Qwen2ForCausalLM": gguf.MODEL_ARCH.QWEN2,
    "Qwen3ForCausalLM": gguf.MODEL_ARCH.QWEN3,
    "GPT2LMHeadModel": gguf.MODEL_ARCH.GPT2,
}
# For each of these keys of a model's configuration, llama.cpp computes as if it had one of these values.
_ASSUMED = {
    "hidden_act": ("silu",),
    "activation_function": ("gelu_new", "gelu_pytorch_tanh"),
    "use_sliding_window": (False,),
    "scale_attn_weights": (True,),
    "scale_attn_by_inverse_layer_idx": (False,),
    "add_cross_attention": (False,),
    "quantization_config": (None,),
}
_FILE_TYPES = {
    "torch.float32": gguf.LlamaFileType.ALL_F32,
    "torch.float16": gguf.LlamaFileType.MOSTLY_F16,
    "torch.bfloat16": gguf.LlamaFileType.MOSTLY_BF16,
}
_GPT2_TRANSPOSED = ("c_attn.weight", "c_proj.weight", "c_fc.weight")


def architecture_of(model: Any) -> gguf.MODEL_ARCH:
    name = type(model).__name__
    if name not in _ARCHITECTURES:
        raise ZhcorpusError(f"--checkpoint is a {name}, and only these can be written: {', '.join(_ARCHITECTURES)}.")
    for key, values in _ASSUMED.items():
        value = getattr(model.config, key, values[0])
        if value not in values:
            raise ZhcorpusError(f"--checkpoint has {key} = {value!r}, which cannot be written for llama.cpp.")
    return _ARCHITECTURES[name]


def add_model(writer: gguf.GGUFWriter, model: Any) -> None:
    config, architecture = model.config, architecture_of(model)
    writer.add_file_type(_FILE_TYPES.get(str(model.dtype), gguf.LlamaFileType.ALL_F32))
    writer.add_block_count(config.num_hidden_layers)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_head_count(config.num_attention_heads)
    if architecture == gguf.MODEL_ARCH.GPT2:
        writer.add_feed_forward_length(config.n_inner or 4 * config.hidden_size)
        writer.add_layer_norm_eps(config.layer_norm_epsilon)
    else:
        writer.add_feed_forward_length(config.intermediate_size)
        writer.add_layer_norm_rms_eps(config.rms_norm_eps)
        writer.add_head_count_kv(config.num_key_value_heads)
        _add_rotation(writer, model, architecture)
    _add_tensors(writer, model, architecture)


def _add_rotation(writer: gguf.GGUFWriter, model: Any, architecture: gguf.MODEL_ARCH) -> None:
    """Add the settings of the rotary position embedding (RoPE)."""
    config, rotary = model.config, model.model.rotary_emb
    # transformers 5 keeps the base in a dictionary, and 4 by itself.
    base = (getattr(config, "rope_parameters", None) or vars(config))["rope_theta"]
    head_size = 2 * len(rotary.inv_freq)
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_rope_freq_base(base)
    if rotary.rope_type == "default":
        return
    if architecture != gguf.MODEL_ARCH.LLAMA or rotary.rope_type not in ("linear", "llama3"):
        raise ZhcorpusError(f"--checkpoint scales positions by {rotary.rope_type!r}, which cannot be written.")
    unscaled = base ** (-np.arange(0, head_size, 2) / head_size)
    writer.add_tensor("rope_freqs.weight", (unscaled / rotary.inv_freq.float().numpy()).astype(np.float32))


def _add_tensors(writer: gguf.GGUFWriter, model: Any, architecture: gguf.MODEL_ARCH) -> None:
    """Add the weights. A head that shares the embedding's is listed once, and llama.cpp then shares them too."""
    config = model.config
    names = gguf.get_tensor_name_map(architecture, config.num_hidden_layers)
    for name, parameter in model.named_parameters():
        tensor = parameter.detach()
        if architecture == gguf.MODEL_ARCH.GPT2 and name.endswith(_GPT2_TRANSPOSED):
            tensor = tensor.T
        elif architecture == gguf.MODEL_ARCH.LLAMA and ".q_proj." in name:
            tensor = _with_pairs_adjacent(tensor, config.num_attention_heads)
        elif architecture == gguf.MODEL_ARCH.LLAMA and ".k_proj." in name:
            tensor = _with_pairs_adjacent(tensor, config.num_key_value_heads)
        new_name = names.get_name(name, try_suffixes=(".weight", ".bias"))
        if new_name is None:
            raise ZhcorpusError(f"--checkpoint has the weights {name}, for which llama.cpp has no place.")
        _add_tensor(writer, new_name, tensor.contiguous())


def _with_pairs_adjacent(rows: Any, heads: int) -> Any:
    """Reorder each head's rows for llama.cpp's rotary embedding.

    transformers pairs a head's first half with its second. For Llama, llama.cpp pairs neighbours.
    """
    return rows.unflatten(0, (heads, 2, -1)).transpose(1, 2).flatten(0, 2)


def _add_tensor(writer: gguf.GGUFWriter, name: str, tensor: Any) -> None:
    """Add one tensor.

    Matrices keep their precision. llama.cpp wants 32 bits for whatever it adds or multiplies element by element.
    """
    torch = import_extra("torch", "models")
    is_matrix = tensor.ndim == 2 and not name.startswith("position_embd")
    if is_matrix and tensor.dtype == torch.bfloat16:  # numpy has no such type, so it is given the bytes.
        writer.add_tensor(name, tensor.view(torch.uint8).numpy(), raw_dtype=gguf.GGMLQuantizationType.BF16)
    elif is_matrix and tensor.dtype == torch.float16:
        writer.add_tensor(name, tensor.numpy())
    else:
        writer.add_tensor(name, tensor.float().numpy())
