"""The programs read what FFmpeg reads."""

import json
import os
import struct

import harness
import media


class Decoding(media.MediaTest):
    def test_frames_are_the_decoders_own(self):
        for name, form in [("a.mp4", "yuv420p"), ("a.mkv", "yuv422p10le"), ("a.ts", "yuv420p"), ("a.h264", "yuv444p")]:
            with self.subTest(name):
                self.transcode(self.clip(name, "-pix_fmt", form, size="66x50"), "-o", "out.yuv")
                self.assertEqual(self.read("out.yuv"), self.pixels(name, form))

    def test_formats_that_ferry_lacks(self):
        for name, options in [("a.gif", []), ("a.ppm", ["-pix_fmt", "rgb48be"]), ("a.tga", ["-pix_fmt", "rgb555le"])]:
            with self.subTest(name):
                self.transcode(self.clip(name, *options, frames=1), "-o", "out.rgb")
                self.assert_alike(self.read("out.rgb"), self.pixels(name, "rgb24"), 45)
        self.transcode(self.clip("a.avi", "-c:v", "ffv1", "-pix_fmt", "yuv411p"), "-o", "out.yuv", "--to", "yuv444p")
        self.assertEqual(self.read("out.yuv")[: 64 * 48], self.pixels("a.avi", "yuv411p")[: 64 * 48])

    def test_the_matrix_is_the_tags_or_the_guess(self):
        lossless = ["-c:v", "ffv1", "-pix_fmt", "yuv444p"]
        for tag, matrix in [("bt709", "bt709"), ("bt2020nc", "bt2020"), ("unknown", "bt601")]:
            with self.subTest(tag):
                self.transcode(self.clip("a.mkv", *lossless, "-colorspace", tag, frames=1), "-o", "out.rgb")
                exact = f"scale=in_color_matrix={matrix}:flags=accurate_rnd+full_chroma_int"
                self.assert_alike(self.read("out.rgb"), self.pixels("a.mkv", "rgb24", "-vf", exact), 48)
                self.assertEqual("default matrix, bt601" in self.messages, tag == "unknown")
        self.transcode(self.clip("a.jpg", "-pix_fmt", "yuvj444p", frames=1), "-o", "out.rgb")
        self.assert_alike(self.read("out.rgb"), self.pixels("a.jpg", "rgb24"), 45)

    def test_a_phones_turn_is_followed_and_another_added(self):
        self.clip("flat.mp4", "-pix_fmt", "yuv444p")
        for degrees in [90, 180, 270]:
            with self.subTest(degrees):
                self.turned("flat.mp4", "a.mov", degrees)
                self.transcode("a.mov", "-o", "out.yuv")
                self.assertEqual(self.read("out.yuv"), self.pixels("a.mov", "yuv444p"))
                self.assertNotEqual(self.read("out.yuv"), self.pixels("flat.mp4", "yuv444p"))
                self.transcode("a.mov", "-o", "out.yuv", "--rotate", 90)
                self.assertEqual(self.read("out.yuv"), self.pixels("a.mov", "yuv444p", "-vf", "transpose=clock"))

    def test_every_exif_orientation(self):
        jpeg = self.read(self.clip("flat.jpg", "-pix_fmt", "yuvj444p", frames=1))
        filters = ["null", "hflip", "hflip,vflip", "vflip", "transpose=0", "transpose=1", "transpose=3", "transpose=2"]
        for number, turn in enumerate(filters, 1):
            with self.subTest(number):
                exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, number, 0, 0)
                marker = b"\xff\xe1" + struct.pack(">H", len(exif) + 2)
                (self.folder / "a.jpg").write_bytes(jpeg[:2] + marker + exif + jpeg[2:])
                self.transcode("a.jpg", "-o", "out.yuv", "--rotate", 90)
                expected = self.pixels("flat.jpg", "yuvj444p", "-vf", f"{turn},transpose=clock")
                self.assertEqual(self.read("out.yuv"), expected)

    def test_the_size_changes_in_mid_stream(self):
        sizes = ["64x48", "128x96", "48x48"]
        parts = [self.read(self.clip("part.h264", "-qp", 1, size=size, frames=2, source="smptebars")) for size in sizes]
        (self.folder / "a.h264").write_bytes(b"".join(parts))
        (self.folder / "large.h264").write_bytes(parts[1])
        self.transcode("a.h264", "-o", "out.yuv")
        frame = 64 * 48 * 3 // 2
        out = self.read("out.yuv")
        self.assertEqual(len(out), 6 * frame)
        self.assert_alike(out[2 * frame : 4 * frame], self.pixels("large.h264", "yuv420p", "-s", "64x48"), 34)
        self.assertEqual(out[4 * frame :][:8], bytes([16] * 8), "another shape is letterboxed")
        self.transcode("a.h264", "-o", "out.yuv", "--crop", "32x24+32+0", "--resize", "64x48")
        expected = self.pixels("large.h264", "yuv420p", "-vf", "crop=64:48:64:0")
        self.assertEqual(self.read("out.yuv")[2 * frame : 4 * frame], expected)

    def test_y4m_gets_the_rate_the_fields_and_the_aspect(self):
        self.clip("a.mkv", "-vf", "setsar=4/3,setfield=tff", "-flags", "+ildct", rate="30000/1001", sound=True)
        self.transcode("a.mkv", "-o", "out.y4m")
        self.assertIn(b" F30000:1001 It A4:3 ", self.read("out.y4m")[:80])
        self.assertIn("holds no sound", self.messages)
        self.assertIn("cannot record its matrix, bt601", self.messages)

    def test_cut_and_damaged_files_are_refused_with_the_place(self):
        for name in ["a.mp4", "a.mkv", "a.avi", "a.h264"]:
            with self.subTest(name):
                whole = self.read(self.clip(name, "-movflags", "faststart", "-g", 1, size="128x96", frames=40))
                (self.folder / name).write_bytes(whole[: len(whole) * 2 // 3])
                self.refuse("convert", name, "-o", "out.mkv", words=[name, "cut near frame", "byte"])
        whole = self.read(self.clip("a.mov", "-g", 1, size="128x96", frames=40))
        middle = len(whole) // 2
        for data, words in [
            (whole[:middle] + bytes(3000) + whole[middle + 3000 :], ["damaged", "near frame"]),
            (whole[:middle], ["header", "moov"]),
            (b"", ["empty"]),
            (b"plain text\n" * 20, ["header"]),
        ]:
            (self.folder / "a.mov").write_bytes(data)
            self.refuse("convert", "a.mov", "-o", "out.y4m", words=["a.mov", *words])
        whole = self.read(self.clip("a.jpg", size="128x96", frames=1))
        (self.folder / "a.jpg").write_bytes(whole[: len(whole) // 2])
        self.refuse("convert", "a.jpg", "-o", "out.png", words=["a.jpg", "cut"])
        self.ffmpeg("-f", "lavfi", "-i", "sine=d=0.1", "sound.mkv")
        self.refuse("convert", "sound.mkv", "-o", "out.png", words=["sound.mkv", "no video"])

    def test_files_that_only_look_odd_are_read(self):
        self.transcode(self.clip("a.tiff", "-pix_fmt", "rgb24", frames=1), "-o", "out.rgb")
        self.assertEqual(self.read("out.rgb"), self.pixels("a.tiff", "rgb24"))
        self.clip("whole.mp4", "-x264-params", "open-gop=1:keyint=12:scenecut=0:b-adapt=0", frames=60)
        for name in ["trimmed.mp4", "trimmed.mkv"]:
            with self.subTest(name):
                self.ffmpeg("-ss", 1.3, "-i", "whole.mp4", "-c", "copy", name)
                self.transcode(name, "-o", "out.yuv")
                self.assertEqual(self.read("out.yuv"), self.pixels(name, "yuv420p"))

    def test_an_avi_that_is_cut_between_frames_or_has_a_hole(self):
        whole = self.read(self.clip("a.avi", "-bf", 2, "-q:v", 2, size="128x96", frames=40))
        middle = whole.index(b"00dc", len(whole) // 2)
        (self.folder / "a.avi").write_bytes(whole[:middle])
        self.refuse("convert", "a.avi", "-o", "out.y4m", words=["a.avi", "promises 40 frames"])
        (self.folder / "a.avi").write_bytes(whole[: middle + 40] + bytes(100) + whole[middle + 140 :])
        self.refuse("convert", "a.avi", "-o", "out.y4m", words=["a.avi", "damaged"])

    def test_names_are_files(self):
        expected = self.pixels(self.clip("a.ts"), "yuv420p")
        for name in ["concat:a.ts|a.ts", "pipe:0.ts", "frame%d.ts", "{} no extension"]:
            with self.subTest(name):
                self.refuse("convert", name, "-o", "out.y4m", words=[name, "cannot open"])
                os.link(self.folder / "a.ts", self.folder / name)
                self.transcode(name, "-o", "out.yuv")
                self.assertEqual(self.read("out.yuv"), expected)
        lists = {
            "list.m3u8": "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\na.ts\n#EXT-X-ENDLIST\n",
            "list.mp4": "ffconcat version 1.0\nfile a.ts\n",
        }
        for name, text in lists.items():
            (self.folder / name).write_text(text)
            self.refuse("convert", name, "-o", "out.y4m", words=[name])
        (self.folder / "dump.bin").write_bytes(bytes(600))
        self.refuse("convert", "dump.bin", "-o", "out.y4m", words=["dump.bin", "--from and --size"])

    def test_mosaic_takes_decoded_videos_among_y4m(self):
        self.clip("a.mp4", "-colorspace", "bt709", "-pix_fmt", "yuv420p")
        self.clip("b.y4m", "-pix_fmt", "yuv420p", source="smptebars")
        self.succeed("mosaic", "a.mp4", "b.y4m", "--columns", 2, "-o", "wall.y4m")
        stacked = self.pixels("a.mp4", "yuv420p", "-i", "b.y4m", "-filter_complex", "hstack")
        self.assertEqual(self.pixels("wall.y4m", "yuv420p"), stacked)
        self.succeed("mosaic", "a.mp4", "b.y4m", "--columns", 2, "-o", "wall.mp4")
        self.assert_alike(self.pixels("wall.mp4", "yuv420p"), stacked, 30)

    def test_flow_is_that_of_the_same_frames_in_y4m(self):
        self.ffmpeg("-i", self.clip("a.mp4", "-colorspace", "bt709", frames=3), "a.y4m")
        for name in ["a.mp4", "a.y4m"]:
            self.succeed("flow", name, "-o", f"{name}.flo", "--engine", "portable", "--quality", "fast")
        self.assertEqual(self.read("a.mp4-0001.flo"), self.read("a.y4m-0001.flo"))
        self.succeed("flow", self.clip("a.jpg", frames=1), "a.jpg", "-o", "still.flo", "--quality", "fast")
        self.refuse("flow", "a.mp4", "a.jpg", "-o", "o.flo", words=["a.mp4", "it is a video"])

    def test_stitch_takes_and_writes_them(self):
        self.succeed("scene", "film", ".", "--side", 64)
        self.succeed("stitch", "rig.json", "-o", "plain.png", "--size", "128x64")
        rig = json.loads(self.read("rig.json"))
        for camera, (name, options) in zip(rig["cameras"], [("0.bmp", []), ("1.mkv", ["-c:v", "ffv1"])], strict=False):
            self.ffmpeg("-loop", 1, "-i", camera["image"], "-frames:v", 3 if options else 1, *options, name)
            camera["image"] = name
        (self.folder / "rig.json").write_text(json.dumps(rig))
        plain = self.pixels("plain.png", "rgb24")
        for name, frames, decibels in [("out.png", 1, 99), ("out.jpg", 1, 33), ("out.mp4", 3, 26)]:
            self.succeed("stitch", "rig.json", "-o", name, "--size", "128x64")
            self.assert_alike(self.pixels(name, "rgb24"), plain * frames, decibels)


harness.main()
