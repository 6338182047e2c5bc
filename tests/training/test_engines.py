import json
import shutil
import subprocess
from itertools import islice
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import lnnlib
from lnnlib.models.starts import STARTS
from lnnlib.training import pieces
from lnnlib.training.engines import batches, descent, kernel, layout, native, schedule, wasm
from lnnlib.training.engines.descent import Trainer
from lnnlib.training.update import OPTIMIZERS, adam_corrections

ALONE = [
    {},
    {"outputs": 6},
    {"width": 37, "features": 35, "outputs": 2, "depth": 3},
    {"bias": False},
    {"init_scale": 0.3},
    {
        "init": lambda rng, sizes: [
            (rng.normal(0, 0.4, (b, a)), np.ones(b)) for a, b in pairs(sizes)
        ]
    },
    {"diagonal": True, "width": 1},
    {"weight_decay": 0.5},
    {"dtype": "float32"},
    {"batch_size": 7},
    {"batch_size": 7, "features": 15},
    {"batch_size": 7, "features": 21, "outputs": 3},
    {"optimizer": "momentum"},
    {"optimizer": "adam"},
]
COMBINED = st.fixed_dictionaries(
    {
        "depth": st.integers(1, 6),
        "features": st.sampled_from([1, 2, 5, 11]),
        "outputs": st.sampled_from([1, 1, 2, 5]),
        "optimizer": st.sampled_from(list(OPTIMIZERS)),
        "init": st.sampled_from([name for name in STARTS if name != "normal"]),
        "init_scale": st.sampled_from([1, 0.5]),
        "bias": st.booleans(),
        "weight_decay": st.sampled_from([0, 0.3]),
        "batch_size": st.sampled_from([None, 1, 16, 99]),
        "dtype": st.sampled_from(["float64", "float64", "float32"]),
        "seed": st.integers(0, 999),
    }
).flatmap(
    lambda options: st.sampled_from(
        [options | shape for shape in ({}, {"width": 3}, {"width": 9}, {"diagonal": True})]
    )
)


def pairs(sizes):
    return zip(sizes, sizes[1:], strict=False)


def assert_matches_autograd(tools, engine, features=6, outputs=1, depth=4, **options):
    x, y = tools.rows(options.get("seed", 0), features, outputs)
    begin = lnnlib.train(x, y, depth, steps=0, **options).layers
    expected = tools.autograd(begin, x, y, 40, 1e-3, **options)
    run = lnnlib.train(x, y, depth, steps=40, engine=engine, **options)
    tolerance = 2e-5 if options.get("dtype") == "float32" else 1e-9
    np.testing.assert_allclose(tools.flat(run.layers), tools.flat(expected), rtol=0, atol=tolerance)
    assert run.history.train_mse[-1] == pytest.approx(run.mse(x, y), rel=10 * tolerance)
    assert run.layers[0][0].dtype == options.get("dtype", "float64")


@pytest.mark.parametrize("engine", ["fast", "torch"])
@pytest.mark.parametrize("options", ALONE, ids=lambda options: "-".join(options))
def test_each_option_alone_matches_autograd(tools, engine, options):
    assert_matches_autograd(tools, engine, **{"width": 2} | options)


@settings(max_examples=60)
@given(COMBINED, st.sampled_from(["fast", "fast", "fast", "torch"]))
def test_options_combined_match_autograd(tools, options, engine):
    assert_matches_autograd(tools, engine, **options)


@settings(max_examples=30)
@given(st.lists(st.sampled_from([1, 2, 5, 9, 33]), min_size=2, max_size=5), st.booleans())
@example([1, 9, 9, 9, 2], False)
@example([2, 3, 1, 1, 2, 9], False)
@example([5, 1, 5, 5], False)
def test_layers_of_any_sizes_match_autograd(tools, sizes, bias):
    """Small, large and long matrices are each compiled in their own way."""
    rng, (x, y) = np.random.default_rng(0), tools.rows(0, sizes[0], sizes[-1])
    init = [(rng.normal(size=(b, a)) / a, rng.normal(size=b) * bias) for a, b in pairs(sizes)]
    run = lnnlib.train(x, y, steps=3, lr=0.01, init=init, bias=bias)
    expected = tools.autograd(init, x, y, 3, 0.01, bias=bias)
    np.testing.assert_allclose(tools.flat(run.layers), tools.flat(expected), rtol=0, atol=1e-9)


def test_minibatches_without_shuffling_would_be_noticed(tools, monkeypatch):
    monkeypatch.setattr(batches, "epochs", lambda rows, *_: iter(lambda: range(rows), None))
    with pytest.raises(AssertionError):
        assert_matches_autograd(tools, "fast", batch_size=7)


def test_epochs_go_on_with_one_stream_however_often_they_are_asked_for():
    rng = np.random.default_rng(np.random.SeedSequence(5, spawn_key=(3,)))
    expected = [rng.permutation(9) for _ in range(400)]
    for at_once in 1, 7, 7, 1_000:
        assert np.array_equal(list(islice(batches.epochs(9, 5, at_once), 400)), expected)


def test_adams_corrections_are_pytorchs_and_end_at_one():
    lr, epsilon = adam_corrections()
    steps = np.arange(1, len(lr) + 1)
    np.testing.assert_allclose(epsilon, np.sqrt(1 - 0.999**steps), rtol=1e-12)
    np.testing.assert_allclose(lr, epsilon / (1 - 0.9**steps), rtol=1e-12)
    assert lr[-1] == epsilon[-1] == 1


@pytest.mark.parametrize("features", [2, 19])
def test_minibatches_have_the_same_bits_wherever_their_rows_lie(monkeypatch, features):
    """A lone run's rows are in the table, and several runs' in memory. Many rows are gathered."""

    def run(noise):
        options = {"features": features, "train_rows": 30, "batch_size": 7, "record": 10}
        return lnnlib.run_experiment(3, noise, 1, 99, **options).at(noise=0.3).history.deviation

    expected = run(0.3)
    assert np.array_equal(run([0.1, 0.3]), expected)
    monkeypatch.setattr(batches, "NUMBERS_PER_RUN", 60)
    assert np.array_equal(run(0.3), expected)
    assert np.array_equal(run([0.1, 0.3]), expected)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_both_engines_record_the_same_history_for_uneven_layers(tools, optimizer):
    rng = np.random.default_rng(0)
    shapes = [(7, 2), (2, 7), (6, 2), (5, 6)]
    init = [(rng.normal(0, 0.5, shape), rng.normal(size=shape[0])) for shape in shapes]
    options = {"steps": 50, "init": init, "test": tools.rows(1, 2, 5), "record_layers": True}
    ours, theirs = (
        lnnlib.train(*tools.rows(0, 2, 5), optimizer=optimizer, engine=engine, **options).history
        for engine in ("fast", "torch")
    )
    for name in "train_mse", "test_mse", "deviation", "slope", "intercept":
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-10)
    np.testing.assert_allclose(tools.flat(ours.layers), tools.flat(theirs.layers), atol=1e-10)


def errors(*settings, **options):
    result = lnnlib.run_experiment(*settings, **options)
    return [*vars(result.history).values(), result.status]


def assert_same_bits(ours, theirs):
    for one, other in zip(ours, theirs, strict=True):
        np.testing.assert_array_equal(one, other)


@pytest.mark.parametrize("options", [{"optimizer": "adam"}, {"batch_size": 64}, {"engine": "flow"}])
def test_slices_groups_and_lanes_do_not_change_a_bit(monkeypatch, options):
    expected = errors(3, [0.3, 0.1], 9, 100, width=2, record=7, **options)
    monkeypatch.setattr(kernel, "WORK_PER_CALL", 1)
    monkeypatch.setattr(pieces, "NUMBERS_PER_PIECE", 1)
    assert_same_bits(errors(3, [0.3, 0.1], 9, 100, width=2, record=7, **options), expected)


@settings(max_examples=20)
@given(
    st.fixed_dictionaries(
        {
            "features": st.sampled_from([1, 11, 24, 75]),
            "outputs": st.sampled_from([1, 1, 2]),
            "optimizer": st.sampled_from(["gd", "adam"]),
            "batch_size": st.sampled_from([None, 7]),
            "dtype": st.sampled_from(["float64", "float32"]),
        }
    ),
    st.sampled_from([{"width": 17}, {"width": 27}, {"diagonal": True}]),
    st.sampled_from([1, 2, 4]),
)
def test_vectors_along_rows_give_the_bits_of_vectors_across_runs(options, shape, together):
    def run(block):
        with patch.object(descent, "block_for", lambda *_, **__: block):
            return errors(4, 0.3, 5, 5, train_rows=90, **options, **shape)

    along = kernel.Block(options["dtype"], together, lengthwise=True)
    assert_same_bits(run(along), run(kernel.Block.of(options["dtype"], 5)))


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize(("features", "outputs"), [(9, 1), (35, 1), (20, 2)])
def test_runs_that_share_one_copy_of_the_data_have_the_bits_of_lone_runs(features, outputs, dtype):
    data = lnnlib.synthetic(features=features, outputs=outputs, train_rows=90)
    x, y, options = data.x_train, data.y_train, {"steps": 9, "lr": 0.01, "dtype": dtype}
    with patch.object(kernel, "kernel", wraps=kernel.kernel) as compiled:
        many = lnnlib.compare(x, y, [3], starts=16, test_share=0, **options)
    assert all(call.args[2].shared for call in compiled.call_args_list)
    for start in 0, 15:
        lone = lnnlib.train(x, y, 3, trial=start, standardize=True, **options)
        np.testing.assert_array_equal(many.ends[0][0, start], lone.slope)


@pytest.mark.parametrize("options", [{}, {"dtype": "float32"}, {"outputs": 2, "width": 2}])
def test_noise_levels_that_share_their_x_have_the_bits_of_separate_ones(monkeypatch, options):
    settings = {"trials": 2, "steps": 9, "features": 83, "train_rows": 200, **options}
    expected = errors(3, [0, 0.1, 0.3, 0.5], **settings)
    monkeypatch.setattr(pieces, "WORTH_CUTTING", 1_000)
    with patch.object(kernel, "kernel", wraps=kernel.kernel) as compiled:
        assert_same_bits(errors(3, [0, 0.1, 0.3, 0.5], **settings), expected)
    assert [call.args[2].shared for call in compiled.call_args_list] == [True, True]


@pytest.mark.parametrize(
    "options",
    [
        {"features": 15, "width": 2},
        {"features": 9, "diagonal": True, "optimizer": "adam"},
        {"width": 10, "weight_decay": 0.1, "dtype": "float32"},
    ],
)
def test_the_longer_code_of_lasting_work_changes_no_bit(monkeypatch, options):
    def run(brief):
        monkeypatch.setattr(layout, "BRIEF", brief)
        with patch.object(kernel, "kernel", wraps=kernel.kernel) as compiled:
            result = errors([1, 2, 4], 0.3, 40, 20, **options)
        return result, max(call.args[2].unrolled for call in compiled.call_args_list)

    (looped, few), (written_out, many) = run(brief=10**9), run(brief=0)
    assert few < many
    assert_same_bits(written_out, looped)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_letting_runs_rest_changes_no_bit(monkeypatch, optimizer):
    expected = errors([1, 4], 0.3, 30, 100_000, 0.01, optimizer=optimizer, record=25_000)
    monkeypatch.setattr(schedule, "FIRST_LOOK", 10**9)
    monkeypatch.setattr(kernel, "WORK_PER_CALL", 10**15)
    assert_same_bits(
        errors([1, 4], 0.3, 30, 100_000, 0.01, optimizer=optimizer, record=25_000), expected
    )


@pytest.mark.parametrize(
    "options",
    [
        {"lr": 0.1},  # some oscillate
        {"lr": 0.01, "features": 20},  # in some, last digits flicker
        {"lr": 0.003, "features": 9, "width": 3, "optimizer": "momentum"},
        {"lr": 0.01, "features": 3, "width": 2, "record": [7, 39_001, 39_002, 90_000]},
    ],
)
def test_skipping_the_laps_of_a_cycle_changes_no_bit(monkeypatch, options):
    def run():
        with patch.object(Trainer, "_go_round", autospec=True, side_effect=go_round) as skip:
            return errors([2, 4], 0.3, 40, 100_003, **options), skip.called

    go_round = Trainer._go_round
    monkeypatch.setattr(kernel, "WORK_PER_CALL", 2**21)
    ours, skipped = run()
    monkeypatch.setattr(schedule, "LAPS", ())
    expected, skipped_again = run()
    assert (skipped, skipped_again) == (True, False)
    assert_same_bits(ours, expected)


@pytest.mark.parametrize("steps", [10**12, 10**12 - 1])
def test_an_oscillating_run_is_not_stepped_a_trillion_times(steps):
    """With x = ±1, y = x and a step of 1, the slope goes from w to 2 - w."""
    start = [([[0.25]], [0.0])]
    run = lnnlib.train([-1, 1], [-1, 1], steps=steps, lr=1, init=start, record_layers=True)
    expected = np.where(run.history.steps % 2, 1.75, 0.25)
    np.testing.assert_array_equal(run.history.slope[:, 0], expected)
    np.testing.assert_array_equal(run.history.layers[0][0].ravel(), expected)
    assert (run.slope[0], run.status) == (expected[-1], "oscillating")


def test_a_run_at_rest_is_not_stepped_a_trillion_times():
    run = lnnlib.train([-1, 0, 1], [0, 2, 1], depth=2, steps=10**12)
    assert run.slope == pytest.approx([0.5])


def test_a_shared_variance_begins_each_row_on_a_cache_line():
    """A load across two lines is slower."""
    data, tables, compile_ = lnnlib.synthetic(features=27), [], native.compile
    variance = np.corrcoef(data.x_train.T)  # since `compare` standardises

    def watched(*program):
        run = compile_(*program)
        return lambda memory, table: (tables.append(table), run(memory, table))

    with patch.object(native, "compile", watched), patch.object(kernel, "_compiled", kernel.Kernel):
        lnnlib.compare(data.x_train, data.y_train, [2], starts=8, steps=1, test_share=0)
    numbers = tables[0][: len(tables[0]) // 2 * 2].view(float)
    windows = np.lib.stride_tricks.sliding_window_view(numbers, 27)
    for row in variance:
        (at,) = np.flatnonzero(np.isclose(windows, row).all(axis=1))
        assert (numbers.ctypes.data + 8 * at) % 64 == 0


EXPERIMENTS = [
    {"depths": [1, 2, 7]},
    {"depths": 4, "width": 6, "features": 5, "outputs": 2, "optimizer": "adam"},
    {"depths": 3, "features": 6, "diagonal": True, "bias": False, "weight_decay": 0.1},
    {"depths": 3, "dtype": "float32", "batch_size": 48, "optimizer": "momentum"},
    {"depths": 3, "width": 33},
    {"depths": 3, "features": 19, "batch_size": 9, "noise": 0.3, "trials": 1},
    {"depths": 20, "engine": "flow", "steps": 10**15},
]


def some_experiments():
    data, few = lnnlib.synthetic(features=27, train_rows=90), {"starts": 9, "steps": 30}
    shared = [
        lnnlib.compare(data.x_train, data.y_train, [3], dtype=dtype, **few).ends[0]
        for dtype in ("float64", "float32")
    ]
    own = [part for one in EXPERIMENTS for part in errors(**{"trials": 3, "steps": 300} | one)]
    return shared + own


@pytest.fixture
def fresh_kernels():
    yield kernel._compiled.cache_clear
    kernel._compiled.cache_clear()


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_webassembly_gives_the_machine_codes_bits(monkeypatch, fresh_kernels):
    expected = some_experiments()
    script = f"""
        const load = new Function({json.dumps(wasm.LOADER)})();
        require("readline").createInterface({{ input: process.stdin }}).on("line", (line) => {{
          const [blocks, ...parts] = line.split(" ");
          const [code, numbers, table] = parts.map((part) => Buffer.from(part, "hex"));
          load(code)(numbers, table, Number(blocks));
          console.log(numbers.toString("hex"));
        }});"""
    with subprocess.Popen(["node", "-e", script], stdin=-1, stdout=-1, text=True) as node:

        def load(code):
            def run(memory, table):
                parts = code, memory.tobytes(), table.tobytes()
                print(len(memory), *map(bytes.hex, parts), file=node.stdin, flush=True)
                memory.flat = np.frombuffer(bytes.fromhex(node.stdout.readline()), memory.dtype)

            return run

        monkeypatch.setattr(wasm, "load", load)
        monkeypatch.setattr(kernel, "IN_BROWSER", True)
        monkeypatch.setattr(pieces, "cores", lambda: 1)
        fresh_kernels()
        assert_same_bits(some_experiments(), expected)


@pytest.mark.skipif("+avx2" not in native.processor()[1], reason="needs AVX2")
@pytest.mark.parametrize("processor", [("haswell", "+avx,+avx2,+fma"), ("x86-64", "")])
def test_older_processors_get_the_same_bits(monkeypatch, fresh_kernels, processor):
    expected = some_experiments()
    monkeypatch.setattr(native, "processor", lambda: processor)
    fresh_kernels()
    assert_same_bits(some_experiments(), expected)
