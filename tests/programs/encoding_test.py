"""The programs write common containers and pictures."""

import os
import pty
import re
import subprocess
import time

import harness
import media

TAGS = ["pix_fmt", "color_space", "color_range", "color_transfer", "color_primaries"]


class Encoding(media.MediaTest):
    def tags(self, name):
        return [self.probe(name)[0].get(tag) for tag in TAGS]

    def test_each_container_gets_its_usual_codec_and_every_frame(self):
        expected = self.pixels(self.clip("a.y4m", "-pix_fmt", "yuv420p", rate="30000/1001"), "yuv420p")
        codecs = {"mp4": "h264", "MOV": "h264", "mkv": "h264", "webm": "vp9", "avi": "mpeg4", "ts": "mpeg2video"}
        for extension, codec in codecs.items():
            with self.subTest(extension):
                self.transcode("a.y4m", "-o", f"out.{extension}")
                stream = self.probe(f"out.{extension}")[0]
                self.assertEqual((stream["codec_name"], stream["r_frame_rate"]), (codec, "30000/1001"))
                self.assert_alike(self.pixels(f"out.{extension}", "yuv420p"), expected, 29)

    def test_a_lossless_codec_changes_no_sample_and_no_tag(self):
        self.clip("a.mkv", "-c:v", "ffv1", "-pix_fmt", "yuv422p10le", *media.HLG, "-color_range", "pc")
        for options in [["--codec", "ffv1"], ["--codec", "libx264", "--codec-option", "qp=0"]]:
            self.transcode("a.mkv", "-o", "out.mkv", *options)
            self.assertEqual(self.pixels("out.mkv", "yuv422p10le"), self.pixels("a.mkv", "yuv422p10le"))
            self.assertEqual(self.tags("out.mkv"), ["yuv422p10le", "bt2020nc", "pc", "arib-std-b67", "bt2020"])

    def test_pictures(self):
        expected = self.pixels(self.clip("a.png", "-pix_fmt", "rgb24", frames=1, source="smptebars"), "rgb24")
        for name, decibels in [("o%d.jpg", 38), ("o.bmp", 99), ("o.tiff", 99), ("o.mp4", 20)]:
            with self.subTest(name):
                self.transcode("a.png", "-o", name)
                os.rename(self.folder / name, self.folder / name.replace("%", ""))
                self.assert_alike(self.pixels(name.replace("%", ""), "rgb24"), expected, decibels)
        self.assertEqual(self.tags("o.mp4")[:3], ["yuv420p", "bt709", "tv"])
        self.transcode(self.clip("a.mp4", "-colorspace", "bt709", "-pix_fmt", "yuv444p", sound=True), "-o", "o.jpg")
        self.assertIn("only the first frame", self.messages)
        self.assert_alike(self.pixels("o.jpg", "rgb24"), self.pixels("a.mp4", "rgb24", "-frames:v", 1), 33)

    def test_uneven_times_and_the_sound_are_kept(self):
        self.clip("a.mp4", "-vf", "settb=1/1000,setpts=N*N*7+N*20", "-vsync", "0", "-enc_time_base:v", "1/1000",
                  frames=8, sound=True)
        for name in ["out.mp4", "out.mkv"]:
            self.transcode("a.mp4", "-o", name, "--resize", "32x24")
            times = [float(frame["pts_time"]) for frame in self.probe(name, "frames")]
            milliseconds = [round(1000 * (seconds - times[0])) for seconds in times]
            self.assertEqual(milliseconds, [n * n * 7 + n * 20 for n in range(8)])
            packets = [self.ffmpeg("-i", file, "-vn", "-c:a", "copy", "-f", "adts", "-") for file in [name, "a.mp4"]]
            self.assertEqual(*packets)
            self.assertGreater(len(packets[0]), 3000)
        self.refuse("convert", "a.mp4", "-o", "out.webm", words=["out.webm", "aac", "--no-sound"])
        self.transcode("a.mp4", "-o", "out.webm", "--no-sound")
        self.assertEqual(self.probe("out.webm", selected="a"), [])

    def test_the_last_frame_keeps_its_length_and_trimmed_sound_stays_away(self):
        self.clip("a.gif", "-final_delay", 300, frames=3, rate="10")
        self.transcode("a.gif", "-o", "out.mp4", "--codec-option", "bf=0")
        self.assertAlmostEqual(float(self.probe("out.mp4")[0]["duration"]), 3.2, delta=0.11)
        self.ffmpeg("-ss", 0.3, "-i", self.clip("a.mp4", frames=12, sound=True), "-c", "copy", "trimmed.mp4")
        self.transcode("trimmed.mp4", "-o", "out.mkv")
        self.assertLess(float(self.probe("out.mkv")[0]["start_time"]), 0.1)
        self.clip("a.mov", "-c:a", "pcm_s16le", sound=True)
        self.refuse("convert", "a.mov", "-o", "out.ts", words=["pcm_s16le", "--no-sound"])

    def test_a_phones_clip_stays_hdr_where_the_file_can_hold_it(self):
        deep = ["-c:v", "libx265", "-x265-params", "log-level=error", "-pix_fmt", "yuv420p10le", *media.HLG]
        self.turned(self.clip("flat.mov", *deep, size="192x108", sound=True, source="smptehdbars"), "phone.mov", 90)
        self.transcode("phone.mov", "-o", "out.mp4", "--resize", "72x128")
        stream = self.probe("out.mp4")[0]
        self.assertEqual([stream[key] for key in ["codec_tag_string", "width", "height"]], ["hvc1", 72, 128])
        self.assertNotIn("side_data_list", stream)
        self.assertNotIn("tone-mapped", self.messages)
        self.assertEqual(self.tags("out.mp4"), self.tags("phone.mov"))
        self.assert_alike(self.pixels("out.mp4", "yuv420p"), self.pixels("phone.mov", "yuv420p", "-s", "72x128"), 32)

        sdr = ["--out-transfer", "bt709", "--out-primaries", "bt709", "--out-matrix", "bt709", "--to", "yuv420p"]
        self.transcode("phone.mov", "-o", "asked.yuv", *sdr)
        self.transcode("phone.mov", "-o", "out.mkv", "--to", "yuv420p", "--codec", "ffv1")
        self.assertIn("cannot hold HDR", self.messages)
        self.assertEqual(self.tags("out.mkv"), ["yuv420p", "bt709", "tv", "bt709", "bt709"])
        self.assertEqual(self.pixels("out.mkv", "yuv420p"), self.read("asked.yuv"))
        for arguments in [["out.jpg", "--to", "yuv444p"], ["out.png"]]:
            self.transcode("phone.mov", "-o", *arguments)
            self.assertIn("cannot hold HDR", self.messages)
        self.assert_alike(self.pixels("out.jpg", "rgb24"), self.pixels("out.png", "rgb24"), 36)

    def test_refusals(self):
        self.clip("a.mp4")
        for arguments, words in [
            (["o.mp4", "--resize", "33x21"], ["o.mp4", "33x21", "divisible by 2"]),
            (["o.mp4", "--to", "rgba"], ["libx264 cannot hold rgba", "yuv420p"]),
            (["o.mp4", "--codec", "aac"], ["--codec", "no video encoder 'aac'"]),
            (["o.webm", "--codec", "h264"], [".webm", "cannot hold h264"]),
            (["o.jpg", "--codec", "png"], [".jpg", "cannot hold png"]),
            (["o.mp4", "--codec-option", "crf"], ["--codec-option", "crf=18"]),
            (["o.mp4", "--codec-option", "{}=%s"], ["--codec-option", "{}=%s"]),
            (["o.y4m", "--codec", "ffv1"], ["--codec", "o.y4m"]),
            (["o.jpg", "--out-matrix", "bt709"], ["JPEG", "bt601"]),
            (["o.m3u8"], ["o.m3u8", "one file"]),
            (["o.gz"], ["o.gz", "no video or picture"]),
            (["a.mp4"], ["also the output"]),
        ]:
            with self.subTest(arguments):
                self.refuse("convert", "a.mp4", "-o", *arguments, words=words)
        (self.folder / "full.mkv").symlink_to("/dev/full")
        self.refuse("convert", "a.mp4", "-o", "full.mkv", words=["full.mkv", "No space left"])

    def test_a_terminal_gets_a_bar_with_the_time_left(self):
        """A reader that takes its time makes the work long."""
        self.clip("a.mp4", size="256x256", frames=8)
        reader, terminal = pty.openpty()
        command = [harness.program("convert"), "a.mp4", "-o", "-"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=terminal) as process:
            process.stdout.read(1)
            time.sleep(0.4)
            process.stdout.read()
        shown = os.read(reader, 65536).decode()
        os.close(reader)
        os.close(terminal)
        self.assertTrue(re.search(r"\[#+ +\] \d\d%, 0:00:\d\d left", shown), shown)


harness.main()
