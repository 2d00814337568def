"""Convert a SmolLM2 model on Hugging Face to a 16-bit GGUF file.

Usage: to-gguf.py OWNER/NAME OUT.gguf

llama.cpp's own converter is not in its conda package and needs PyTorch. This
one knows a single architecture and needs only NumPy.
"""

import json
import sys
import tempfile
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (teaches NumPy the weights' bfloat16)
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open

FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]


def add_shape(out, config):
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])


def add_tokenizer(out, folder):
    vocab = gguf.BpeVocab(folder)
    tokens = [text for text, _, _ in vocab.all_tokens()]
    added = json.loads((folder / "tokenizer.json").read_bytes())["added_tokens"]
    control = {token["id"] for token in added}
    kind = gguf.TokenType
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([kind.CONTROL if i in control else kind.NORMAL for i in range(len(tokens))])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(out)


def interleave(weight, heads):
    """Reorder rows from Transformers' rotary layout to llama.cpp's."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


def add_weights(out, config, folder):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(folder / "model.safetensors", "numpy") as weights:
        for name in weights.keys():
            weight = weights.get_tensor(name)
            if name.endswith("q_proj.weight"):
                weight = interleave(weight, config["num_attention_heads"])
            if name.endswith("k_proj.weight"):
                weight = interleave(weight, config["num_key_value_heads"])
            weight = weight.astype(np.float16 if weight.ndim == 2 else np.float32)
            out.add_tensor(names.get_name(name, try_suffixes=[".weight"]), weight)


def main(repo, target):
    with tempfile.TemporaryDirectory(dir=Path(target).parent) as scratch:
        folder = Path(scratch)
        for name in FILES:
            hf_hub_download(repo, name, local_dir=folder)
        config = json.loads((folder / "config.json").read_bytes())
        out = gguf.GGUFWriter(target, "llama")
        add_shape(out, config)
        add_tokenizer(out, folder)
        add_weights(out, config, folder)
        out.write_header_to_file()
        out.write_kv_data_to_file()
        out.write_tensors_to_file()
        out.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
