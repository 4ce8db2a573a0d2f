"""classify.py VIDEO prints what a pretrained classifier sees in each frame. It needs av, timm and torch."""

import sys

import av
import ferry
import timm
import torch

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)

model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval().to("cuda" if ferry.backend == "cuda" else "cpu")
names = timm.data.ImageNetInfo()

with av.open(sys.argv[1]) as video, torch.inference_mode():
    for frame in video.decode(video=0):
        batch = torch.from_dlpack(ferry.to_tensor(frame, width=224, height=224, fit="cover", mean=MEAN, std=STD))
        print(f"{frame.time:.2f} s: {names.index_to_description(int(model(batch).argmax()))}")
