import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import harness

WIDTH, HEIGHT = 18, 6
# The C tag: bits, and the chroma planes' width and height.
FORMATS = {
    "420jpeg": (8, 9, 3),
    "420mpeg2": (8, 9, 3),
    "422": (8, 9, 6),
    "444": (8, 18, 6),
    "mono": (8, 0, 0),
    "420p10": (10, 9, 3),
    "422p10": (10, 9, 6),
    "444p10": (10, 18, 6),
    "mono10": (10, 0, 0),
}
# Runs a command as pid 1, as a container does.
AS_PID_1 = ["unshare", "--map-root-user", "--pid", "--kill-child", "--mount-proc"]


def random_frames(colour, count, seed):
    """Frames as planes of rows of bytes."""
    bits, chroma_width, chroma_height = FORMATS[colour]
    generator = random.Random(seed)
    sizes = [(WIDTH, HEIGHT)] + [(chroma_width, chroma_height)] * 2
    return [[[generator.randbytes(w * (bits + 7 >> 3)) for _ in range(h)] for w, h in sizes] for _ in range(count)]


def encode(tags, frames, mark=b"FRAME\n"):
    return f"YUV4MPEG2 {tags}\n".encode() + b"".join(mark + b"".join(map(b"".join, frame)) for frame in frames)


def tile(videos, columns, bits, luma_black):
    def black(plane, row):
        level = (128 if plane else luma_black) << bits - 8
        return level.to_bytes(bits + 7 >> 3, "little") * (len(row) // (bits + 7 >> 3))

    def wall(cameras, plane):
        cells = [camera[plane] for camera in cameras]
        cells += [[black(plane, row) for row in cells[0]]] * (-len(cells) % columns)
        return [b"".join(rows) for first in range(0, len(cells), columns) for rows in zip(*cells[first : first + columns])]

    return [[wall(cameras, plane) for plane in range(3)] for cameras in zip(*videos)]


class Mosaic(harness.ProgramTest):
    def write(self, name, frames=2, colour="420jpeg", tags=f"W{WIDTH} H{HEIGHT}"):
        data = encode(f"{tags} C{colour}", random_frames(colour, frames, name))
        (self.folder / name).write_bytes(data)
        return data

    def refuse_inputs(self, *inputs, words, **options):
        self.refuse("mosaic", *inputs, "--columns", 2, "-o", "out.y4m", words=words, **options)

    def start_writing(self, output, launcher=()):
        """Gives a run that has created its draft, and ends when its standard input does."""
        before = set(self.folder.iterdir())
        command = [*launcher, harness.program("mosaic"), "-", "--columns", "1", "-o", output]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, cwd=self.folder)
        self.addCleanup(process.__exit__, None, None, None)
        process.stdin.write(encode(f"W{WIDTH} H{HEIGHT}", random_frames("420jpeg", 5, 0)))
        process.stdin.flush()
        while set(self.folder.iterdir()) == before:
            if process.poll() is not None:
                self.fail(process.stderr.read().decode())
            time.sleep(0.01)
        return process

    def start_writing_as_pid_1(self, output):
        """Gives the launcher, and the run's pid as it is seen from outside."""
        if not shutil.which("unshare") or subprocess.run([*AS_PID_1, "true"], capture_output=True, check=False).returncode != 0:
            self.skipTest("unshare cannot make a pid namespace")
        if not Path("/proc/thread-self/children").exists():
            self.skipTest("the kernel does not list children")
        launcher = self.start_writing(output, AS_PID_1)
        return launcher, int(Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text())

    def test_every_format_tiles_with_black_spare_cells_until_the_shortest_input_ends(self):
        for index, (colour, (bits, _, _)) in enumerate(FORMATS.items()):
            with self.subTest(colour):
                tags = f"F30:1 Ip C{colour}" + " XCOLORRANGE=FULL" * (index % 2)
                videos = [random_frames(colour, count, count) for count in (9, 7, 8, 10)]
                for camera, video in enumerate(videos):
                    (self.folder / f"{camera}.y4m").write_bytes(encode(f"W{WIDTH} H{HEIGHT} {tags}", video))
                result = self.succeed("mosaic", *(f"{n}.y4m" for n in range(4)), "--columns", 3, "-o", "wall.y4m")
                expected = encode(f"W{3 * WIDTH} H{2 * HEIGHT} {tags}", tile(videos, 3, bits, 0 if index % 2 else 16))
                self.assertEqual((self.folder / "wall.y4m").read_bytes(), expected)
                self.assertRegex(result.stderr.decode(), r"7 frames, [\d.]+ frames per second")

    def test_pipes_any_tag_order_and_frame_parameters(self):
        frames = random_frames("420jpeg", 1, 0)
        video = encode(f"XFOO={{}}  H{HEIGHT} W{WIDTH} ", frames, b"FRAME Ip XBAR\n")
        result = self.succeed("mosaic", "-", "--columns", 1, "-o", "-", stdin=video)
        self.assertEqual(result.stdout, encode(f"W{WIDTH} H{HEIGHT} F25:1 C420jpeg XFOO={{}}", frames))

    def test_damage_after_the_shortest_input_has_ended_does_not_matter(self):
        self.write("short.y4m", frames=2)
        (self.folder / "cut.y4m").write_bytes(self.write("cut.y4m", frames=3)[:-1])
        self.succeed("mosaic", "cut.y4m", "short.y4m", "--columns", 2, "-o", "wall.y4m")

    def test_an_older_output_keeps_its_permissions_and_standard_input_is_not_replaced(self):
        self.write("in.y4m")
        wall = self.folder / "wall.y4m"
        wall.touch(mode=0o600)
        self.succeed("mosaic", "in.y4m", "--columns", 1, "-o", wall)
        self.assertEqual(wall.stat().st_mode & 0o777, 0o600)
        with wall.open() as stdin:
            result = subprocess.run([harness.program("mosaic"), "-", "--columns", "2", "-o", wall], stdin=stdin, capture_output=True, check=False)
        self.assertIn(b"also the output", result.stderr)

    def test_a_damaged_input_is_named_with_the_cause(self):
        good = self.write("good.y4m", frames=6)
        for content, words in [
            (good[:-1], ["frame 6 is truncated", "161 of 162"]),
            (good[:-165], ["frame 6 is truncated"]),
            (good[:40], ["frame 1 is truncated"]),
            (good[:15], ["header is truncated"]),
            (good[: good.index(b"FRAME")], ["no frames"]),
            (good.replace(b"FRAME", b"FRAMS"), ["frame 1 does not start with FRAME"]),
            (b"", ["not a Y4M", "empty"]),
            (b"\x89PNG\r\n", ["not a Y4M"]),
            (b"YUV4MPEG2 W18\n", ["no height"]),
            (b"YUV4MPEG2 W-18 H6\n", ["W-18"]),
            (b"YUV4MPEG2 W99999999999999999999 H6\n", ["W9999", "65536"]),
            (b"YUV4MPEG2 W18 H6 C411\n", ["C411"]),
            (b"YUV4MPEG2 W20000 H20000\nFRAME\n", ["truncated"]),
        ]:
            with self.subTest(words):
                (self.folder / "bad {}.y4m").write_bytes(content)
                self.refuse_inputs("good.y4m", "bad {}.y4m", words=["bad {}.y4m", *words])
        self.refuse_inputs("good.y4m", "-", stdin=good[:-1], words=["standard input", "truncated"])
        self.refuse_inputs("missing.y4m", words=["missing.y4m", "No such file"])
        self.refuse_inputs(".", words=["directory"])
        self.refuse_inputs("-", "-", words=["standard input"])

    def test_inputs_must_match(self):
        self.write("a.y4m")
        self.write("wide.y4m", tags="W36 H2")
        self.write("deep.y4m", colour="420p10")
        self.write("odd.y4m", tags="W17 H6")
        self.refuse_inputs("a.y4m", "wide.y4m", words=["wide.y4m", "36x2", "a.y4m", "18x6"])
        self.refuse_inputs("a.y4m", "deep.y4m", words=["deep.y4m", "420p10", "420jpeg"])
        self.refuse_inputs("odd.y4m", words=["odd.y4m", "17x6 is odd"])

    def test_a_failure_loses_no_file(self):
        good = self.write("a.y4m", frames=6)
        (self.folder / "cut.y4m").write_bytes(good[:-1])
        (self.folder / "out.y4m").write_bytes(b"earlier")
        self.refuse_inputs("cut.y4m", words=["truncated"])
        self.assertEqual((self.folder / "out.y4m").read_bytes(), b"earlier")
        self.refuse("mosaic", "a.y4m", "--columns", 1, "-o", "./a.y4m", words=["a.y4m", "also the output"])
        self.refuse("mosaic", "a.y4m", "--columns", 1, "-o", "no/out.y4m", words=["no/out.y4m", "cannot create"])
        self.refuse("mosaic", "a.y4m", "--columns", 1, "-o", "/dev/full", words=["No space"])
        self.refuse("mosaic", "a.y4m", "--columns", 60000, "-o", "big.y4m", words=["--columns", "1080000x6"])

    def test_an_interrupt_leaves_no_output(self):
        process = self.start_writing("out.y4m")
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_an_interrupt_ends_the_first_process_of_a_container(self):
        launcher, pid = self.start_writing_as_pid_1("out.y4m")
        os.kill(pid, signal.SIGTERM)
        self.assertEqual(launcher.wait(timeout=30), 128 + signal.SIGTERM)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_runs_with_one_pid_do_not_collide_with_each_other_or_with_a_killed_one(self):
        launcher, pid = self.start_writing_as_pid_1("out.y4m")
        os.kill(pid, signal.SIGKILL)
        launcher.wait()
        for launcher, _ in [self.start_writing_as_pid_1("out.y4m") for _ in range(2)]:
            _, messages = launcher.communicate()
            self.assertEqual(launcher.returncode, 0, messages.decode())
            self.assertEqual((self.folder / "out.y4m").read_bytes().count(b"FRAME\n"), 5)

    def test_the_longest_name_and_the_longest_path_work(self):
        self.write("in.y4m")
        longest_name, longest_path = os.pathconf(self.folder, "PC_NAME_MAX"), os.pathconf(self.folder, "PC_PATH_MAX") - 1
        deep = self.folder
        while (room := longest_path - len(bytes(deep / "o.y4m"))) > 0:
            deep /= "d" * (100 if room > 200 else room - 1)
        deep.mkdir(parents=True)
        for output in [self.folder / "o.y4m".rjust(longest_name, "o"), deep / "o.y4m"]:
            before = set(output.parent.iterdir())
            self.succeed("mosaic", "in.y4m", "--columns", 1, "-o", output)
            self.assertEqual(set(output.parent.iterdir()), before | {output})

    def test_a_name_that_cannot_be_created_is_refused_before_the_frames_are_read(self):
        for output, cause in [("o" * 300 + ".y4m", "too long"), ("", "No such file"), (".", "directory"), ("new/", "cannot create")]:
            self.refuse("mosaic", "-", "--columns", 1, "-o", output, stdin=encode("W2 H2", []), words=[cause])

    def test_a_new_output_follows_the_umask_and_a_link_is_written_through(self):
        self.write("in.y4m")
        wall, link = self.folder / "walls/wall.y4m", self.folder / "link.y4m"
        wall.parent.mkdir()
        self.addCleanup(os.umask, os.umask(0o027))
        self.succeed("mosaic", "in.y4m", "--columns", 1, "-o", wall)
        self.assertEqual(wall.stat().st_mode & 0o777, 0o640)
        link.symlink_to("walls/wall.y4m")
        self.succeed("mosaic", "in.y4m", "--columns", 2, "-o", link.name)
        self.assertTrue(link.is_symlink())
        self.assertIn(f"W{2 * WIDTH} ".encode(), wall.read_bytes())

    def test_a_name_that_promises_another_format_is_refused(self):
        self.write("in.y4m")
        for extension in [".mp4", ".MKV", ".h264", ".png", ".yuv", ".raw", ".nv12", ".gz"]:
            output = "wall.y4m" + extension
            self.refuse("mosaic", "in.y4m", "--columns", 1, "-o", output, words=[output, f"promises a {extension.lower()} file", "is Y4M"])

    def test_a_name_that_promises_nothing_gets_y4m(self):
        self.write("in.y4m")
        for output in ["wall", "wall.", "wall.tmp", "wall.2", "wall.mp4.Y4M"]:
            self.succeed("mosaic", "in.y4m", "--columns", 1, "-o", output)
            self.assertTrue((self.folder / output).read_bytes().startswith(b"YUV4MPEG2"))
        self.succeed("mosaic", "in.y4m", "--columns", 1, "-o", os.devnull)

    def test_version(self):
        self.assert_tells_its_version("mosaic")

    def test_real_footage_equals_ffmpeg_xstack(self):
        sparks = self.footage("video/sparks_ref_480x270.yuv42010le.yuv")
        cells = ["0_0", "w0_0", "w0+w1_0", "0_h0", "w0_h0", "w0+w1_h0"]
        # No spare cell at 10 bits, where ffmpeg 5 fills chroma with 514 and not the neutral 512.
        for pixel_format, cameras in [("yuv420p", 5), ("yuv420p10le", 6)]:
            clips = [f"{pixel_format}-{camera}.y4m" for camera in range(cameras)]
            for camera, clip in enumerate(clips):
                self.ffmpeg(
                    *("-f", "rawvideo", "-pix_fmt", "yuv420p10le", "-s", "480x270", "-i", sparks),
                    *("-vf", f"crop=318:202:{30 * camera}:{12 * camera}", "-pix_fmt", pixel_format, "-strict", -1, clip),
                )
            self.succeed("mosaic", *clips, "--columns", 3, "-o", "wall.y4m")
            stack = f"xstack=inputs={cameras}:layout={'|'.join(cells[:cameras])}:fill=black"
            inputs = [word for clip in clips for word in ("-i", clip)]
            self.assertEqual(
                self.ffmpeg("-i", "wall.y4m", "-f", "rawvideo", "-"),
                self.ffmpeg(*inputs, "-filter_complex", stack, "-f", "rawvideo", "-"),
            )


harness.main()
