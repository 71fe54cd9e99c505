//! The program's allocator: the system's, but running out of memory is error E002 and not an abort.
//!
//! Large needs are estimated and refused beforehand, with their place. This is for what is missed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

use crate::diagnostic::{Code, may_fail};

pub struct Allocator;

/// As for any other input beyond a limit.
const BAD_INPUT_STATUS: i32 = 2;

#[inline]
fn granted(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() {
        refused(bytes);
    }
    memory
}

/// Allocates nothing itself.
#[cold]
fn refused(bytes: usize) {
    // Setting it keeps a failure on the way out from coming back here.
    if !may_fail(true) {
        let (code, size) = (Code::Limit.id(), bytes.div_ceil(1 << 20));
        let mut stderr = std::io::stderr().lock();
        let _ = writeln!(stderr, "error[{code}]: this needs {size} MiB more, beyond the limit of the memory at hand");
        std::process::exit(BAD_INPUT_STATUS);
    }
}

// SAFETY: each method hands its arguments to `System` and gives its result, and none unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's duties are the same.
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's duties are the same.
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: the caller's duties are the same, and `memory` came from `System`.
        granted(unsafe { System.realloc(memory, layout, bytes) }, bytes)
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller's duties are the same, and `memory` came from `System`.
        unsafe { System.dealloc(memory, layout) }
    }
}
