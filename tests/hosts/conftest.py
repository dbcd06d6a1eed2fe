"""Keeps every host offline and out of the user's home. Hosts read these settings on import."""

import os
import secrets
import tempfile
from pathlib import Path

import pytest

HOME = tempfile.TemporaryDirectory(prefix="hosts-", ignore_cleanup_errors=True)

os.environ.update(
    HOME=HOME.name,
    HF_HOME=HOME.name,
    HF_HUB_OFFLINE="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_EVALUATE_OFFLINE="1",
    HF_UPDATE_DOWNLOAD_COUNTS="0",
    WANDB_MODE="disabled",
    GLOO_SOCKET_IFNAME="lo",
    RAY_AUTH_TOKEN=secrets.token_hex(),
    RAY_USAGE_STATS_ENABLED="0",
    # `ray start` reports that its statistics are off, unless this is no address.
    RAY_USAGE_STATS_REPORT_URL="nowhere",
    # On any system, this keeps Ray on the loopback address, and from asking a route for another.
    RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
)
# Without this file Ray asks three clouds' metadata services where it runs, statistics or not.
Path(HOME.name, "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")


def pytest_unconfigure():
    HOME.cleanup()


@pytest.fixture
def tiny_model(tmp_path):
    """The folder of an untrained language model that writes in a few letters."""
    import tokenizers
    import transformers

    vocabulary = {token: index for index, token in enumerate(["<end>", *"abcde "])}
    core = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, []))
    core.decoder = tokenizers.decoders.Fuse()
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, eos_token="<end>", pad_token="<end>"
    )
    tokenizer.chat_template = "{% for message in messages %}{{ message.content }}{% endfor %}"
    config = transformers.LlamaConfig(
        vocab_size=len(vocabulary),
        hidden_size=8,
        intermediate_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
    )
    transformers.set_seed(0)
    transformers.LlamaForCausalLM(config).save_pretrained(tmp_path / "model")
    tokenizer.save_pretrained(tmp_path / "model")
    return str(tmp_path / "model")
