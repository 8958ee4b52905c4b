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
  head_start_seconds: 0.24   # how much sooner a sentence that sounds complete is acted on
  unfinished_seconds: 1.2    # more silence allowed after words like "metti il sale nella…"
  max_seconds: 21            # with the pre-roll; the cook is told that a longer utterance is too long

recogniser:
  engine: parakeet           # parakeet, or vosk for small boards
  threads:                   # cores that Parakeet may use; empty for both of two, or all but one, up to 4
  vosk_folder:               # a Vosk model of your own; empty for the one that `models fetch` gets

gate:                        # how likely a reading must be to be right, from 0 to 1
  act: 0.8                   # to act without asking
  act_on_handling: 0.7       # the same, for what adds, discards, heats and cuts nothing; never more than `act`
  act_on_heat_or_blade: 0.9  # the same, for what heats or cuts; never less than `act`
  ask: 0.15                  # to be read back; below it, nothing is done

models:
  folder: $XDG_DATA_HOME/aiutocuoco/models   # $XDG_DATA_HOME is ~/.local/share unless set
  parser:                    # a folder made by `train`; empty for the shipped parser

arm:
  port: sim                  # a serial device, such as /dev/aiutocuoco-arm; an arm's FILE.py or FILE.toml; or `sim`

dialogue:
  name: robot                # what wakes it: one or two words
  follow_up_seconds: 30      # an order needs no name this soon after your last exchange with it
  doze_seconds: 300          # it dozes off after this long with no order, motion or heat
  question_seconds: 15       # a question with no answer is dropped
  answer_confidence: 0.5     # an answer that the recogniser is less sure of is read back

voice:
  speaker: default           # any part of the device's name, `default`, or `none` for silence
  piper_voice:               # a Piper voice's .onnx file; empty for espeak-ng
  words_per_minute: 175
  echo_seconds: 0.25         # how long its voice lingers in the room; raise it for a Bluetooth speaker

recording:                   # utterances to correct and learn from; see docs/service.md
  folder:                    # where to keep them; while it is empty, no audio is stored
  max_megabytes: 200         # recording stops at this size, and deletes nothing
  keep_ignored: false        # also keep what it hears while awake and does not carry out, talk included

limits:                      # an order beyond these is read back first
  max_grams: 3000
  max_millilitres: 5000
  max_seasoning_grams: 60    # of salt, pepper, yeast and spices
  max_count: 30              # "trenta uova"
  max_measures: 20           # spoons, glasses, slices and the like
  min_degrees: 30            # for heating
  max_degrees: 280
  max_motion_minutes: 30
  max_heat_minutes: 180
  max_wait_minutes: 1440

kitchen:                     # while a list is empty, any name passes; see docs/conversation.md
  ingredients: {}            # such as {farina: 1, uova: {number: 2, synonyms: [ovetti]}}
  vessels: {}
  tools: {}
  heaters: []                # names for the arm's heaters, in its order: [fuoco grande, fuoco piccolo]
