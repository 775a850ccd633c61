//! Branches that go one way 99 times in 100. Each leads to often_NAME() or to seldom_NAME().
#![no_main]
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

static mut SINK: u32 = 0;
#[no_mangle]
pub static LIMIT: AtomicU32 = AtomicU32::new(99);

macro_rules! stir {
    ($($value:expr),*) => { unsafe { $(
        (&raw mut SINK).write_volatile((&raw const SINK).read_volatile() ^ $value);
    )* } };
}

// The arms take long enough for a timer to see them, and share no code that could be merged.
macro_rules! shake {
    ($($value:expr),*) => { unsafe { $(
        (&raw mut SINK).write_volatile(((&raw const SINK).read_volatile() >> 1) + $value);
    )* } };
}

macro_rules! arms {
    ($($name:ident $factor:literal),*) => { $(
        #[no_mangle]
        #[inline(never)]
        pub fn $name(x: u32) {
            stir!(x.wrapping_mul($factor));
        }
    )* };
}

arms!(often_plain 11, seldom_plain 13, often_negated 15, seldom_negated 17);
arms!(often_inlined 19, seldom_inlined 21);

#[inline(never)]
fn plain(x: u32) {
    if x < LIMIT.load(Relaxed) {
        shake!(x, 1, x + 2, 3, x + 4, 5);
        often_plain(x);
    } else {
        stir!(x, 1, x + 2, 3, x + 4, 5);
        seldom_plain(x);
    }
    stir!(6);
}

#[inline(never)]
fn negated<T: Into<u32>>(value: T) {
    let x = value.into();
    if x >= LIMIT.load(Relaxed) {
        stir!(x, 1, x + 2, 3, x + 4, 5);
        seldom_negated(x);
    } else {
        shake!(x, 1, x + 2, 3, x + 4, 5);
        often_negated(x);
    }
    stir!(7);
}

#[inline(always)]
fn inlined(x: u32) {
    if x >= LIMIT.load(Relaxed) {
        stir!(x, 1, x + 2, 3, x + 4, 5);
        seldom_inlined(x);
    } else {
        shake!(x, 1, x + 2, 3, x + 4, 5);
        often_inlined(x);
    }
    stir!(8);
}

#[no_mangle]
pub extern "C" fn work(rounds: u32) -> u32 {
    // This links in code of the standard library, which has full debug information.
    assert!(rounds > 0, "{rounds} rounds");
    for i in 0..rounds {
        let x = i % 100;
        plain(x);
        negated(x);
        inlined(x);
    }
    0
}
