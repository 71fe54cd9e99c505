name: HASH
macros:
  HASH:
    about: >
      Scrambles 64 bits, so that inputs which are close give outputs with no visible likeness. No two inputs
      give the same output. It is the last step of the SplitMix64 generator, and is not for cryptography.
    inputs:
      IN: {type: ULINT, about: Any number.}
    blocks:
      once: (IN XOR SHR(IN, 30)) * 16#BF58_476D_1CE4_E5B9
      twice: (once XOR SHR(once, 27)) * 16#94D0_49BB_1331_11EB
    outputs:
      OUT: {type: ULINT, from: "twice XOR SHR(twice, 31)", about: The scrambled number.}
tests:
  gives the first two numbers of SplitMix64 from seed 0:
    block: HASH
    steps:
      - set: {IN: 16#9E37_79B9_7F4A_7C15}
      - run: 1
      - expect: OUT = 16#E220_A839_7B1D_CDAF
      - set: {IN: 16#3C6E_F372_FE94_F82A}
      - run: 1
      - expect: OUT = 16#6E78_9E6A_A1B9_65F4
