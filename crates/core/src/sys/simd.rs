//! Choosing the vector instructions at run time. Every kernel is written once, over the trait `Isa`.

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Fallback, u8x32, u64x4};

use super::wording::joined;
use crate::error::{Error, Result};

/// A SIMD instruction set, with the vector width that suits it. A value of such a type can exist only if the
/// CPU has that instruction set.
pub(crate) trait Isa: Simd {
    type Words: SimdInt<Self, Element = u64, ByteVector = Self::Bytes>;
    /// A vector of the same width as [`Words`](Self::Words), viewed as bytes.
    type Bytes: SimdInt<Self, Element = u8, ByteVector = Self::Bytes>;

    /// Whether counting the set bits of a vector takes one instruction.
    const CHEAP_POPCOUNT: bool = false;

    /// Starts to load the cache line of `address`, on targets where stable Rust has a prefetch instruction.
    /// The address need not be valid.
    #[inline(always)]
    fn prefetch(self, _address: *const u64) {}

    /// Moves the lanes that `keep` selects to the front. The other lanes become arbitrary.
    #[inline(always)]
    fn left_pack(
        self,
        words: Self::Words,
        keep: <Self::Words as SimdBase<Self>>::Mask,
    ) -> Self::Words {
        words.compress(keep)
    }

    /// Like `left_pack`, but `keep` is a bit mask with one bit for each lane.
    #[inline(always)]
    fn left_pack_bits(self, words: Self::Words, keep: u64) -> Self::Words {
        self.left_pack(words, SimdMask::from_bitmask(self, keep))
    }
}

/// The most 64-bit lanes in any [`Isa::Words`].
pub(crate) const MAX_LANES: usize = 8;

impl Isa for Fallback {
    type Words = u64x4<Self>;
    type Bytes = u8x32<Self>;
}

#[cfg(target_arch = "aarch64")]
impl Isa for fearless_simd::Neon {
    type Words = u64x4<Self>;
    type Bytes = u8x32<Self>;
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch, _mm256_permutevar8x32_epi32};

    use fearless_simd::prelude::*;
    use fearless_simd::{Avx2, Avx512, mask64x4, u8x32, u8x64, u32x8, u64x4, u64x8};

    impl super::Isa for Avx512 {
        type Words = u64x8<Self>;
        type Bytes = u8x64<Self>;
        const CHEAP_POPCOUNT: bool = true;

        #[inline(always)]
        fn prefetch(self, address: *const u64) {
            prefetch_avx512(self, address);
        }
    }

    impl super::Isa for Avx2 {
        type Words = u64x4<Self>;
        type Bytes = u8x32<Self>;

        #[inline(always)]
        fn prefetch(self, address: *const u64) {
            prefetch_avx2(self, address);
        }

        /// Avoids `compress`, which also clears the other lanes and so takes two more instructions on AVX2.
        #[inline(always)]
        fn left_pack(self, words: u64x4<Self>, keep: mask64x4<Self>) -> u64x4<Self> {
            self.left_pack_bits(words, keep.to_bitmask())
        }

        #[inline(always)]
        fn left_pack_bits(self, words: u64x4<Self>, keep: u64) -> u64x4<Self> {
            permute(self, words, u32x8::load_array_ref(self, &PACKED_HALVES[keep as usize & 15]))
        }
    }

    fearless_simd::kernel!(
        #[inline(always)]
        fn permute(isa: Avx2, words: u64x4<Avx2>, halves: u32x8<Avx2>) -> u64x4<Avx2> {
            _mm256_permutevar8x32_epi32(words.into(), halves.into()).simd_into(isa)
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        fn prefetch_avx2(_isa: Avx2, address: *const u64) {
            _mm_prefetch::<_MM_HINT_T0>(address.cast());
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        fn prefetch_avx512(_isa: Avx512, address: *const u64) {
            _mm_prefetch::<_MM_HINT_T0>(address.cast());
        }
    );

    /// The permutations for `left_pack_bits`. For each 4-bit mask, the entry lists the indices of the 32-bit
    /// halves of the selected 64-bit lanes.
    static PACKED_HALVES: [[u32; 8]; 16] = {
        let mut table = [[0; 8]; 16];
        let mut set = 0usize;
        while set < 16 {
            let mut rest = set;
            let mut place = 0;
            while rest != 0 {
                table[set][place] = 2 * rest.trailing_zeros();
                table[set][place + 1] = 2 * rest.trailing_zeros() + 1;
                rest = rest & (rest - 1);
                place = place + 2;
            }
            set += 1;
        }
        table
    };
}

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug)]
pub enum SimdPath {
    Portable(Fallback),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
}

/// Evaluates `$body` with `$isa` bound to the [`Isa`] of a [`SimdPath`].
macro_rules! with_isa {
    ($path:expr, $isa:ident => $body:expr) => {
        match $path {
            $crate::sys::simd::SimdPath::Portable($isa) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::sys::simd::SimdPath::Avx2($isa) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::sys::simd::SimdPath::Avx512($isa) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::sys::simd::SimdPath::Neon($isa) => $body,
        }
    };
}
pub(crate) use with_isa;

impl SimdPath {
    /// The paths that this CPU can run, fastest first.
    pub fn available() -> Vec<Self> {
        let paths = [
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::new().as_avx512().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::new().as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            fearless_simd::Level::new().as_neon().map(Self::Neon),
            Some(Self::Portable(Fallback::new())),
        ];
        paths.into_iter().flatten().collect()
    }

    /// The path that `QUEENLAB_SIMD` names, or else the fastest.
    pub fn selected() -> Result<Self> {
        static SELECTED: OnceLock<Result<SimdPath, String>> = OnceLock::new();
        let setting = || std::env::var_os("QUEENLAB_SIMD").unwrap_or_default();
        let selected = SELECTED.get_or_init(|| Self::named(&setting().to_string_lossy()));
        selected.clone().map_err(Error::Input)
    }

    fn named(setting: &str) -> Result<Self, String> {
        let available = Self::available();
        let found = match setting.to_lowercase().as_str() {
            "" | "auto" => available.first(),
            "off" => available.last(),
            name => available.iter().find(|path| path.name() == name),
        };
        found.copied().ok_or_else(|| {
            let names = joined(available.iter().map(|path| path.name()), ", ");
            format!("QUEENLAB_SIMD is {setting:?}; on this CPU it can be auto, off, {names}")
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
        }
    }
}
