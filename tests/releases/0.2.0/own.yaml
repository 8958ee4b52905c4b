microphone:
  name: USB
recogniser:
  engine: vosk
  whisper_size: base
  threads: 2
models:
  folder: $XDG_DATA_HOME/cucina
arm:
  port: /dev/aiutocuoco-arm
dialogue:
  name: gino
recording:
  folder: recordings
kitchen:
  ingredients:
    uova: 1
    parmigiano: {number: 2, synonyms: [grana]}
    sale:
  vessels: {ciotola grande: 20, ciotola piccola: 21, padella: 22}
  tools: {frusta: 30}
