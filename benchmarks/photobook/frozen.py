"""Frozen BERT and ResNet features for the paper's listener, cached so that a run can resume."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import torch
from PIL import Image
from safetensors.torch import load_file, save_file
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

BERT = "google-bert/bert-base-uncased"
_SHARD = 256  # texts a file
_BATCH = 32
# ImageNet's preparation: the middle 224 pixels of 256, and its channels' means and deviations.
_SIDE, _CROP = 224, 224 / 256
_MEAN, _DEVIATION = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])


class Encoder:
    def __init__(self, name: str, dtype: torch.dtype) -> None:
        self.name, self.dtype = name, dtype

    @cached_property
    def model(self) -> torch.nn.Module:
        return AutoModel.from_pretrained(self.name).to(self.dtype).eval()

    @cached_property
    def _tokenizer(self) -> AutoTokenizer:
        return AutoTokenizer.from_pretrained(self.name)

    @torch.no_grad()
    def texts(self, texts: Sequence[str]) -> list[torch.Tensor]:
        """The last layer: one row for each word piece."""
        batch = self._tokenizer(list(texts), padding=True, truncation=True, return_tensors="pt")
        states = self.model(**batch).last_hidden_state
        lengths = batch["attention_mask"].sum(1).tolist()
        return [rows[:length].clone() for rows, length in zip(states, lengths, strict=True)]

    @torch.no_grad()
    def image(self, path: Path) -> torch.Tensor:
        picture = Image.open(path).convert("RGB")
        half, x, y = min(picture.size) * _CROP / 2, picture.width / 2, picture.height / 2
        middle = picture.resize((_SIDE, _SIDE), box=(x - half, y - half, x + half, y + half))
        pixels = torch.frombuffer(bytearray(middle.tobytes()), dtype=torch.uint8)
        scaled = (pixels.view(1, _SIDE, _SIDE, 3) / 255 - _MEAN) / _DEVIATION
        return self.model(scaled.permute(0, 3, 1, 2).to(self.dtype)).pooler_output.flatten()

    def cached_texts(self, texts: Sequence[str], cache: Path) -> dict[str, torch.Tensor]:
        """Each distinct text once. Batches of similar length waste little on padding."""
        distinct = sorted(set(texts))
        pieces = self._tokenizer(distinct)["input_ids"]
        ordered = [text for _, text in sorted(zip(map(len, pieces), distinct, strict=True))]
        features = {}
        for start in tqdm(range(0, len(ordered), _SHARD), self.name, disable=None):
            shard = ordered[start : start + _SHARD]
            path = self._path(cache, shard)
            if not path.exists():
                batches = (shard[i : i + _BATCH] for i in range(0, len(shard), _BATCH))
                _save([rows for batch in batches for rows in self.texts(batch)], path)
            features.update(zip(shard, _load(path), strict=True))
        return features

    def cached_images(self, paths: Sequence[Path], cache: Path) -> torch.Tensor:
        path = self._path(cache, [path.name for path in paths])
        if not path.exists():
            _save([self.image(path) for path in tqdm(paths, self.name, disable=None)], path)
        return torch.stack(_load(path))

    def _path(self, cache: Path, inputs: Sequence[str]) -> Path:
        digest = hashlib.sha256(repr((self.name, self.dtype, inputs)).encode()).hexdigest()
        return cache / "v1" / f"{digest[:24]}.safetensors"


def _save(tensors: Sequence[torch.Tensor], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".part")
    save_file({str(i): tensor for i, tensor in enumerate(tensors)}, unfinished)
    unfinished.replace(path)


def _load(path: Path) -> list[torch.Tensor]:
    tensors = load_file(path)
    return [tensors[str(i)] for i in range(len(tensors))]
