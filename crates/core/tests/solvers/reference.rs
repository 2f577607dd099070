//! Reference values, indexed by the size of the open board.

/// OEIS A000170.
pub const SOLUTIONS: [u128; 20] = [
    1,
    1,
    0,
    0,
    2,
    10,
    4,
    40,
    92,
    352,
    724,
    2680,
    14_200,
    73_712,
    365_596,
    2_279_184,
    14_772_512,
    95_815_104,
    666_090_624,
    4_968_057_848,
];

/// Nodes of the row-by-row search tree, root and solutions included (OEIS A319283).
pub const TREE_NODES: [u64; 13] =
    [1, 2, 3, 6, 17, 54, 153, 552, 2057, 8394, 35_539, 166_926, 856_189];

/// Not published. Computed outside this crate: to n = 11 by two programs, beyond by one.
pub const TWO_COLOR: [u128; 15] = [
    1,
    0,
    0,
    0,
    2,
    40,
    12,
    496,
    3252,
    48_328,
    205_188,
    2_732_488,
    76_261_328,
    2_054_853_832,
    50_127_841_724,
];
