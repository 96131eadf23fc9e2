//! An allocator that lets a small bot finish a game without growing its memory.
//!
//! `std` grows memory on the first allocation, which costs the host system calls in every game.
//! This serves blocks from a fixed arena first, and turns to `std` once that is spent.

// An allocator cannot be written without raw pointers.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, UnsafeCell};
use std::mem::MaybeUninit;
use std::ptr::null_mut;

const CAPACITY: usize = 48 * 1024;
const ALIGNMENT: usize = 16;
const SIZE_CLASSES: usize = CAPACITY.ilog2() as usize + 1;

#[repr(C, align(16))]
struct Arena {
    bytes: UnsafeCell<MaybeUninit<[u8; CAPACITY]>>,
    used: Cell<usize>,
    /// For each power of two, a list of freed blocks, linked through their first word.
    free: [Cell<*mut u8>; SIZE_CLASSES],
}

#[cfg(all(target_arch = "wasm32", not(target_feature = "atomics")))]
#[global_allocator]
static ARENA: Arena = Arena::new();

// SAFETY: wasm without atomics has one thread.
#[cfg(all(target_arch = "wasm32", not(target_feature = "atomics")))]
unsafe impl Sync for Arena {}

impl Arena {
    const fn new() -> Self {
        Self {
            bytes: UnsafeCell::new(MaybeUninit::uninit()),
            used: Cell::new(0),
            free: [const { Cell::new(null_mut()) }; SIZE_CLASSES],
        }
    }

    fn base(&self) -> *mut u8 {
        self.bytes.get().cast()
    }

    fn holds(&self, block: *mut u8) -> bool {
        block.addr().wrapping_sub(self.base().addr()) < CAPACITY
    }
}

fn size_class(layout: Layout) -> usize {
    layout.size().max(ALIGNMENT).next_power_of_two().ilog2() as usize
}

// SAFETY: blocks are disjoint multiples of ALIGNMENT inside `bytes`, a block is on a free list
// only between `dealloc` and `alloc`, and everything else is passed to `System` both ways.
unsafe impl GlobalAlloc for Arena {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let class = size_class(layout);
        if class < SIZE_CLASSES && layout.align() <= ALIGNMENT {
            let freed = self.free[class].get();
            if !freed.is_null() {
                // SAFETY: `dealloc` wrote the link there.
                self.free[class].set(unsafe { freed.cast::<*mut u8>().read() });
                return freed;
            }
            let end = self.used.get() + (1 << class);
            if end <= CAPACITY {
                return self.base().wrapping_add(self.used.replace(end));
            }
        }
        // SAFETY: the caller's promises about `layout` are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if self.holds(block) {
            let next = self.free[size_class(layout)].replace(block);
            // SAFETY: the block is ours again, aligned, and larger than a pointer.
            unsafe { block.cast::<*mut u8>().write(next) }
        } else {
            // SAFETY: a block outside the arena came from `System`, with this layout.
            unsafe { System.dealloc(block, layout) }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: the caller promises a live block and a valid new size. `System` resizes its own
        // blocks, often in place; ours are copied to a distinct block of at least the copied size.
        unsafe {
            if !self.holds(block) {
                return System.realloc(block, layout, new_size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(new_size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn blocks_keep_their_bytes_inside_and_beyond_the_arena() {
        let arena = Box::new(Arena::new());
        let mut rng = Rng::new(1);
        let mut live: Vec<(*mut u8, Layout, u8)> = Vec::new();
        let mut inside = 0;
        for step in 0..20_000 {
            let most = rng.pick([40, 900, 70_000]);
            let size = 1 + rng.below(most);
            // SAFETY: each block is used within its layout and freed once.
            unsafe {
                let (block, layout) = if live.len() < 40 {
                    let layout = Layout::from_size_align(size, rng.pick([1, 8, 64])).unwrap();
                    (arena.alloc(layout), layout)
                } else {
                    let (old, layout, fill) = live.swap_remove(rng.below(live.len()));
                    let block = arena.realloc(old, layout, size);
                    let kept = std::slice::from_raw_parts(block, size.min(layout.size()));
                    assert!(kept.iter().all(|&byte| byte == fill));
                    let layout = Layout::from_size_align(size, layout.align()).unwrap();
                    if rng.chance(0.7) {
                        arena.dealloc(block, layout);
                        continue;
                    }
                    (block, layout)
                };
                assert_eq!(block.addr() % layout.align(), 0);
                inside += usize::from(arena.holds(block));
                block.write_bytes(step as u8, size);
                live.push((block, layout, step as u8));
            }
        }
        assert!(inside > CAPACITY / ALIGNMENT, "freed blocks are used again");
    }
}
