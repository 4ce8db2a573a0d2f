"""Streams, recordings, lifetimes, threads and the process."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import ferry
import numpy as np
import pytest
from pictures import assert_near, noise, run_python
from PIL import Image

IMAGE = noise(30, 40, 3)

# Queues about a second of work, at least, and leaves it running.
LONG_WORK = """
        import os, signal, threading, time
        import ferry
        stream = ferry.Stream()
        src, dst = (ferry.Frame.empty("grayf32", width=4096, height=side) for side in [SIDE, SIDE])
        ferry.fill(src, (0, 0, 0))
        def blur():
            ferry.box_blur(src, 255, out=dst, stream=stream)
        for _ in range(2):
            start = time.monotonic()
            blur()
            stream.synchronize()
        for _ in range(int(2 / (time.monotonic() - start)) + 1):
            blur()
"""


def after_long_work(script):
    return run_python(LONG_WORK.replace("SIDE", "16384" if ferry.devices()[0].is_gpu else "256") + script)


def test_results_pass_between_streams_with_no_waits_of_the_users():
    streams = [ferry.Stream(), ferry.Stream(priority="high"), None]
    frame = ferry.copy(IMAGE)
    for turn in range(41):
        frame = ferry.orient(frame, "rotate90", stream=streams[turn % 3])
    assert_near(frame, np.rot90(IMAGE, -1))


def test_events():
    stream, other = ferry.Stream(), ferry.Stream()
    start = stream.record_event()
    out = np.zeros_like(IMAGE)
    ferry.copy(IMAGE, out=out, stream=stream)
    end = stream.record_event()
    other.wait(end)
    other.wait(ferry.current_stream())
    other.synchronize()
    assert end.query() and other.query()
    assert end.milliseconds_since(start) >= 0
    assert_near(out, IMAGE)


def test_a_recording_reads_anew_and_keeps_its_frames():
    source, results = ferry.copy(IMAGE), []
    recording = ferry.record(lambda: results.append(ferry.convert(ferry.orient(source, "rotate180"), "bgr24")))
    assert recording.step_count == 2
    for seed, stream in enumerate([None, ferry.Stream(), None]):
        image = noise(30, 40, 3, seed=seed)
        ferry.copy(image, out=source)
        gc.collect()
        recording.replay(stream)
        assert_near(results[0], image[::-1, ::-1, ::-1])


def test_a_recording_passes_exceptions_on():
    frame = ferry.copy(IMAGE)
    with pytest.raises(ZeroDivisionError):
        ferry.record(lambda: 1 / 0)
    for unrecordable in [
        lambda: ferry.statistics(frame).mean.tolist(),
        lambda: ferry.draw_boxes(frame, [[0, 0, 9, 9]], (1, 0, 0)),
        lambda: ferry.copy(Image.fromarray(IMAGE)),
    ]:
        with pytest.raises(ferry.UnsupportedError, match="in a recording"):
            ferry.record(unrecordable)
    assert_near(frame, IMAGE)


def test_inputs_live_until_their_work_is_done_and_no_longer():
    stream, image = ferry.Stream(), noise(600, 800, 3)
    alive = weakref.ref(image)
    result = ferry.orient(image, "flip-vertical", stream=stream)
    del image
    assert_near(result, noise(600, 800, 3)[::-1])
    ferry.synchronize()
    assert alive() is None


def test_results_outlive_everything_else():
    stream = ferry.Stream()
    array = np.asarray(ferry.copy(IMAGE, stream=stream))
    del stream
    for _ in range(8):
        ferry.copy(255 - IMAGE)
    ferry.trim_pool()
    assert_near(array, IMAGE)


def test_the_pool_settles_and_keeps_its_cap():
    gc.collect()
    for _ in range(20):
        ferry.resize(IMAGE, 64, 64).tobytes()
    warm = ferry.pool_statistics()
    for _ in range(200):
        ferry.resize(IMAGE, 64, 64).tobytes()
    after = ferry.pool_statistics()
    assert (after.live_bytes, after.driver_allocations) == (warm.live_bytes, warm.driver_allocations)
    assert after.allocations >= warm.allocations + 200
    ferry.set_pool_cap(after.reserved_bytes + (1 << 20))
    try:
        with pytest.raises(MemoryError):
            ferry.Frame.empty("gray", width=after.reserved_bytes // 1024 + 4096, height=1024)
    finally:
        ferry.set_pool_cap(None)


def test_threads_share_a_frame():
    shared = ferry.copy(IMAGE)

    def work(quarters):
        stream = ferry.Stream() if quarters % 2 else None
        for _ in range(50):
            result = ferry.orient(shared, [1, 6, 3, 8][quarters], stream=stream)
        assert_near(result, np.rot90(IMAGE, -quarters))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))


def test_other_threads_run_during_a_wait_and_ctrl_c_ends_it():
    after_long_work("""
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores it.
        threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            stream.synchronize()
            os._exit(1)
        except KeyboardInterrupt:
            os._exit(2 if stream.query() else 0)
    """)


def test_exit_with_work_queued_and_daemon_threads():
    result = after_long_work("""
        def spin():
            while True:
                ferry.resize(memoryview(bytearray(300)).cast("B", (10, 10, 3)), 4, 4, stream=stream)
                time.sleep(0.0001)
        threading.Thread(target=spin, daemon=True).start()
        threading.Thread(target=stream.synchronize, daemon=True).start()
        time.sleep(0.05)
    """)
    assert result.stderr == ""


def test_a_fork_works_before_the_first_call_and_says_what_to_do_after():
    result = run_python("""
        import os, sys, warnings, ferry
        warnings.simplefilter("ignore")
        def in_child():
            if os.fork() == 0:
                try:
                    print(ferry.copy(memoryview(b"ab").cast("B", (1, 2))).tobytes(), flush=True)
                except ferry.Error as error:
                    print(error, flush=True)
                sys.exit(0)
            assert os.wait()[1] == 0
        in_child()
        kept = ferry.copy(memoryview(b"ab").cast("B", (1, 2)))
        in_child()
        assert not {"numpy", "torch", "PIL"} & set(sys.modules)
    """)
    before, after = result.stdout.splitlines()
    assert before == "b'ab'"
    assert 'multiprocessing_context="spawn"' in after
