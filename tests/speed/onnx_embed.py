#!/usr/bin/env python3
"""Print the seconds of processor time that onnxruntime takes to load a model and embed the lines of a file.

Usage: onnx_embed.py <model.onnx> <tokenizer.json> <texts>
Needs: pip install onnxruntime 'tokenizers<1'

It has one thread and pads nothing, which is how it spends the least. Python's own start is not counted.
"""

import sys
import time
from importlib import import_module
from pathlib import Path

TOKENS = 128


def main() -> None:
    # By name, so that the types can be checked where these are not installed.
    numpy, onnxruntime, tokenizers = map(import_module, ["numpy", "onnxruntime", "tokenizers"])
    model, vocabulary, texts = sys.argv[1:]

    start = time.process_time()
    tokenizer = tokenizers.Tokenizer.from_file(vocabulary)
    tokenizer.no_padding()
    tokenizer.enable_truncation(TOKENS)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    for text in Path(texts).read_text(encoding="utf-8").splitlines():
        ids = numpy.array([tokenizer.encode(text).ids], dtype=numpy.int64)
        inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
        session.run(None, inputs)[0].mean(axis=1)
    print(time.process_time() - start)


if __name__ == "__main__":
    main()
