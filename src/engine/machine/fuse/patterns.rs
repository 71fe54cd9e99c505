//! Constant vectors that AVX2 loops read.

#[derive(PartialEq, Eq, Hash)]
#[repr(align(32))]
pub struct Pattern([u64; 4]);

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const FOUR_BITS: u64 = 0x0008_0004_0002_0001;

pub static ONES: Pattern = Pattern([u64::MAX; 4]);

/// The top bit of each lane, for lanes of 8, 16, 32 and 64 bits.
pub static SIGNS: [Pattern; 4] = [
    Pattern([0x80 * EACH_BYTE; 4]),
    Pattern([0x8000_8000_8000_8000; 4]),
    Pattern([0x8000_0000_8000_0000; 4]),
    Pattern([1 << 63; 4]),
];

/// For lanes of 8 bits, which byte of packed BOOLs has the lane's.
pub static OWN_BYTE: Pattern = Pattern([0, EACH_BYTE, 2 * EACH_BYTE, 3 * EACH_BYTE]);

/// For lanes of 8 and of 16 bits, which bit of packed BOOLs is the lane's.
pub static OWN_BIT: [Pattern; 2] =
    [Pattern([0x8040_2010_0804_0201; 4]), Pattern([FOUR_BITS, FOUR_BITS << 4, FOUR_BITS << 8, FOUR_BITS << 12])];

/// For lanes of 32 and of 64 bits, and the first and second vector of a turn, the shift that brings
/// the lane's bit of packed BOOLs to its top.
pub static TO_TOP: [[Pattern; 2]; 2] = [
    [
        Pattern([31 | 30 << 32, 29 | 28 << 32, 27 | 26 << 32, 25 | 24 << 32]),
        Pattern([23 | 22 << 32, 21 | 20 << 32, 19 | 18 << 32, 17 | 16 << 32]),
    ],
    [Pattern([63, 62, 61, 60]), Pattern([59, 58, 57, 56])],
];
