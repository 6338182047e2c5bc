"""Ways to run `gradient` and `update`. A reader who wants the mathematics can skip this folder.

descent, flow    the two compiled engines, written on `matrix.Symbolic` stand-ins
step             the program that descent runs, with `batch_gradient` for minibatches
schedule         what differs between descent's steps: `batches`, and Adam's corrections
layout           how descent's runs share SIMD vectors
reference        PyTorch's autograd on the rows
matrix, network  the stand-ins, whose arithmetic writes `loops` into a `program.Program`
kernel           runs a program with one run in each SIMD lane: by `native`, or in a page by `wasm`

An engine is a job `train(starts, problem, architecture, recipe, log)` that returns a `Finish`.
"""
