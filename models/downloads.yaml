# Everything that is ever downloaded, by the name it is saved under. A file with any other size or
# checksum is refused.

vosk-model-small-it-0.22.zip:  # Apache-2.0. Size and checksum as published.
  url: https://alphacephei.com/vosk/models/vosk-model-small-it-0.22.zip
  size: 49665141
  sha256: 9ec65e75861d1c6c2e457cccd932705340dcdf233f5b239f00733b4de0bf3267

whisper-small/model.safetensors:
  url: https://huggingface.co/openai/whisper-small/resolve/973afd24965f72e36ca33b3055d56a652f456b4d/model.safetensors
  size: 966995080
  sha256: 1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b

whisper-small/tokenizer.json:
  url: https://huggingface.co/openai/whisper-small/resolve/973afd24965f72e36ca33b3055d56a652f456b4d/tokenizer.json
  size: 2480466
  sha256: 27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566

whisper-base/model.safetensors:
  url: https://huggingface.co/openai/whisper-base/resolve/e37978b90ca9030d5170a5c07aadb050351a65bb/model.safetensors
  size: 290403936
  sha256: 07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b

whisper-base/tokenizer.json:
  url: https://huggingface.co/openai/whisper-base/resolve/e37978b90ca9030d5170a5c07aadb050351a65bb/tokenizer.json
  size: 2480466
  sha256: 27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566
