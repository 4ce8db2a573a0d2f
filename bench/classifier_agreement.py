"""classifier_agreement.py PICTURE... counts the crops on which a classifier answers alike for Ferry and for Pillow."""

import random
import sys

import ferry
import timm
import torch
from PIL import Image
from torchvision.transforms import functional

MEAN, STD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
CROPS, SIDE, SMALLEST = 100, 224, 32


def random_box(image: Image.Image, numbers: random.Random) -> tuple[int, int, int, int]:
    """From the smallest to the whole picture, as many in each octave."""
    size = SMALLEST * (max(image.size) / SMALLEST) ** numbers.random()
    width, height = (min(round(size * numbers.uniform(0.75, 1.33)), side) for side in image.size)
    return numbers.randint(0, image.width - width), numbers.randint(0, image.height - height), width, height


def by_pillow(image: Image.Image, x: int, y: int, width: int, height: int) -> torch.Tensor:
    small = image.crop((x, y, x + width, y + height)).resize((SIDE, SIDE), Image.Resampling.BICUBIC)
    return functional.normalize(functional.to_tensor(small), MEAN, STD)


def main() -> None:
    images = [Image.open(path).convert("RGB") for path in sys.argv[1:]]
    numbers = random.Random(1)
    crops = [(image, random_box(image, numbers)) for image in (images * CROPS)[:CROPS]]
    model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    inputs = [ferry.Input(image, crop=box) for image, box in crops]
    with torch.inference_mode():
        theirs = model(torch.stack([by_pillow(image, *box) for image, box in crops])).softmax(1).max(1)
        for rounds in [False, True]:
            batch = ferry.to_tensor(inputs, SIDE, SIDE, mean=MEAN, std=STD, round_like_pillow=rounds)
            alike = model(torch.from_dlpack(batch).cpu()).argmax(1) == theirs.indices
            print(f"round_like_pillow={rounds}: {int(alike.sum())} of {CROPS} top answers are the same")
            print("  the model's certainty on the others:", *(f"{value:.2f}" for value in theirs.values[~alike]))


if __name__ == "__main__":
    main()
