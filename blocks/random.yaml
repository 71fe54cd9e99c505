name: RANDOM
macros:
  RANDOM:
    about: >
      Random numbers from SEED, by SplitMix64: the same seed and STREAM give the same numbers on every machine
      and in every release. Two blocks with one STREAM give the same numbers, so give each its own.
    inputs:
      NEXT: {type: BOOL, init: TRUE, about: "Uses up this scan's number, so that the next scan has a new one."}
      N: {type: DINT, init: 100, about: How many different values OUT can take.}
      STREAM: {type: DINT, about: "Picks one of many unrelated sequences. In a grid, give it `index`."}
    blocks:
      stride: ULINT#16#9E37_79B9_7F4A_7C15
      drawn: {type: DELAY, INIT: ULINT#0, IN: drawn + 1, EN: NEXT}
      run: {type: HASH, IN: SEED}
      origin: {type: HASH, IN: run + TO_ULINT(STREAM) * stride}
      number: {type: HASH, IN: origin + (drawn + 1) * stride}
    outputs:
      OUT:
        type: DINT
        from: TO_DINT(number MOD TO_ULINT(MAX(N, 1)))
        about: A whole number from 0 to N - 1, each equally likely; 0 if N is below 1.
      FRACTION:
        type: LREAL
        from: TO_LREAL(SHR(number, 11)) / 9007199254740992.0
        about: The same number as a real, at least 0 and below 1.
      BITS: {type: ULINT, from: number, about: All 64 bits of the number.}
tests:
  seed 0 is plain SplitMix64:
    block: RANDOM
    steps:
      - {set: {N: 6}, run: 1, expect: [BITS = 16#E220_A839_7B1D_CDAF, OUT = 1, FRACTION > 0.8833, FRACTION < 0.8834]}
      - {run: 1, expect: [BITS = 16#6E78_9E6A_A1B9_65F4, OUT = 0]}
      - {run: 1, expect: [BITS = 16#06C4_5D18_8009_454F, OUT = 1]}
  a seed and a stream fix the numbers:
    block: RANDOM
    seed: 7
    steps:
      - set: {N: 1000, STREAM: 3}
      - {each: {NEXT: [TRUE, TRUE, TRUE]}, expect: {OUT: [601, 15, 394]}}
  the number stays until NEXT uses it up:
    block: RANDOM
    seed: 7
    steps:
      - set: {N: 1000, STREAM: 3}
      - {each: {NEXT: [FALSE, FALSE, TRUE, FALSE, FALSE]}, expect: {OUT: [601, 601, 601, 15, 15]}}
  an empty range gives 0:
    block: RANDOM
    steps:
      - {each: {N: [1, 0, -5]}, expect: OUT = 0}
