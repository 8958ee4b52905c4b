# Everything that is ever downloaded, by the name it is saved under. A file with any other size or
# checksum is refused.

vosk-model-small-it-0.22.zip:  # Apache-2.0. Size and checksum as published.
  url: https://alphacephei.com/vosk/models/vosk-model-small-it-0.22.zip
  size: 49665141
  sha256: 9ec65e75861d1c6c2e457cccd932705340dcdf233f5b239f00733b4de0bf3267

parakeet/model.safetensors:  # NVIDIA, CC BY 4.0
  url: https://huggingface.co/nvidia/parakeet-tdt-0.6b-v3/resolve/541d1f99c6b0c3cd0b11a95167540bb8edefd82b/model.safetensors
  size: 2508311120
  sha256: 3a2026366188c8c68598edbbff92f8d11590a08e0ae2e6775544e7b07d6a5e11

parakeet/tokenizer.json:
  url: https://huggingface.co/nvidia/parakeet-tdt-0.6b-v3/resolve/541d1f99c6b0c3cd0b11a95167540bb8edefd82b/tokenizer.json
  size: 1159960
  sha256: bd321b096832a3f270bd3b2a88823957920f1a5c5ada71114a26ea729d0cbe91
