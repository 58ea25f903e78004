"""Writes synthetic English small talk, a sentence a line: `write_small_talk.py > talk.txt`.

DistilGPT2 (Apache-2.0) goes on from the opening of a quotation. It needs torch and transformers,
which nothing else does, and about ten minutes on one core.
"""

import re
from collections.abc import Iterator
from itertools import islice, product
from random import Random

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

MODEL = "distilbert/distilgpt2"
TOPICS = """work family music food school money sport weather travel friends neighbours shopping
    health politics books films gardening cooking cars houses pets holidays moving hobbies"""
OPENINGS = """Well And But So Yeah I We You They It That There My If When What Because Actually"""
SENTENCES = 24_000
SAMPLES = 36  # for each topic and opening
TOKENS = 40
CHOICES = 50  # the likeliest tokens, of which one is drawn
PROMPTS_AT_ONCE = 4


@torch.no_grad()
def sentences() -> Iterator[str]:
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(MODEL, padding_side="left")
    tokenizer.pad_token = tokenizer.eos_token
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.bfloat16)
    # Without quotation marks and line breaks the speaker never stops; digits are not spoken.
    texts = tokenizer.batch_decode([[token] for token in range(len(tokenizer))])
    barred = torch.tensor([not re.fullmatch(r"[A-Za-z ',.?!-]+", text) for text in texts])
    prompts = [
        f'Chatting about {topic}, she said: "{opening}'
        for topic, opening in product(TOPICS.split(), OPENINGS.split())
    ]
    Random(0).shuffle(prompts)
    for first in range(0, len(prompts), PROMPTS_AT_ONCE):
        batch = prompts[first : first + PROMPTS_AT_ONCE] * SAMPLES
        given = tokenizer(batch, return_tensors="pt", padding=True)
        tokens, mask, cache = given.input_ids, given.attention_mask, None
        written = [tokens]
        for _ in range(TOKENS):
            places = (mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
            output = model(
                tokens, cache, attention_mask=mask, position_ids=places, logits_to_keep=1
            )
            logits, likely = output.logits[:, -1].masked_fill(barred, -torch.inf).topk(CHOICES)
            tokens = likely.gather(1, torch.multinomial(logits.float().softmax(1), 1))
            mask, cache = torch.hstack([mask, torch.ones_like(tokens)]), output.past_key_values
            written.append(tokens)
        for text in tokenizer.batch_decode(torch.hstack(written)):
            yield from map(str.strip, re.findall(r"[^.?!]+[.?!]", text.partition('"')[2]))


if __name__ == "__main__":
    for sentence in islice(sentences(), SENTENCES):
        print(sentence, flush=True)
