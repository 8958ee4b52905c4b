# Every setting of Aiutocuoco, with its default. Write the ones you want to change in a file of your
# own and pass it with --config. Paths may start with ~; relative ones start at the folder of your file.

microphone:
  name: default              # any part of the device's name, or `default` for the system's choice

segmenter:
  vad_aggressiveness: 2      # WebRTC VAD: 0 lets most through, 3 least
  margin_db: 5               # how far above the noise speech must be to go on; twice this to start
  pre_roll_seconds: 0.3      # audio kept from before speech starts
  pause_seconds: 0.16        # silence after which recognition starts
  end_silence_seconds: 0.48  # silence that ends an utterance; raise it if you pause mid-sentence
  max_seconds: 12            # longer utterances are cut

recogniser:
  engine: whisper            # whisper, or vosk for small boards
  whisper_size: small        # small, or base: lighter and less accurate
  threads: 1                 # cores that Whisper may use
  vosk_folder:               # a Vosk model of your own; empty for the one that `models fetch` gets

models:
  folder: $XDG_DATA_HOME/aiutocuoco/models   # $XDG_DATA_HOME is ~/.local/share unless set

arm:
  port: sim                  # a serial device, best one under /dev/serial/by-id/; `sim` simulates the arm
  baud: 115200
