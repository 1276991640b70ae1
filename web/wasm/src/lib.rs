//! The functions that JavaScript calls. `web/package/src/wasm.js` is the other side.
//!
//! Only text and numbers cross, so this needs no generator of bindings, and the build no tool but cargo.
#![cfg(target_family = "wasm")]

use std::cell::RefCell;

mod host {
    // SAFETY: wasm.js supplies these with these types. It only reads the bytes, and checks their range.
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        pub safe fn reply(start: *const u8, length: usize);
        pub safe fn fail(start: *const u8, length: usize);
        #[cfg(not(feature = "board"))]
        pub safe fn send(start: *const u8, length: usize);
        #[cfg(not(feature = "board"))]
        pub safe fn signals() -> u32;
    }
}

thread_local! {
    static INPUT: RefCell<Vec<u8>> = {
        std::panic::set_hook(Box::new(|panic| {
            let cause = panic.to_string();
            host::fail(cause.as_ptr(), cause.len());
        }));
        RefCell::default()
    };
}

/// Makes room for more of the next call's input, and returns where to write it.
// SAFETY: no other symbol in the module has the name of any function that is exported here.
#[unsafe(no_mangle)]
extern "C" fn extend_input(length: usize) -> *mut u8 {
    INPUT.with_borrow_mut(|input| {
        let start = input.len();
        input.resize(start + length, 0);
        input[start..].as_mut_ptr()
    })
}

#[cfg(not(feature = "board"))]
mod engine {
    use std::cell::RefCell;

    use sumito::web::{Host, Hosted};

    use crate::{INPUT, host};

    thread_local! {
        static SESSION: RefCell<Hosted> = RefCell::default();
    }

    struct Worker;

    impl Host for Worker {
        fn send(&self, lines: &str) {
            host::send(lines.as_ptr(), lines.len());
        }

        fn is_stopped(&self) -> bool {
            host::signals() & 1 != 0
        }

        fn is_pondering(&self) -> bool {
            host::signals() & 2 == 0
        }
    }

    /// A bit for each of the answers of [`Hosted::read`].
    // SAFETY: as for `extend_input`.
    #[unsafe(no_mangle)]
    extern "C" fn read() -> u32 {
        let line = INPUT.take();
        SESSION.with_borrow_mut(|session| session.read(&line)).into_iter().rfold(0, |bits, is| 2 * bits + u32::from(is))
    }

    // SAFETY: as for `extend_input`.
    #[unsafe(no_mangle)]
    extern "C" fn run() -> f64 {
        let (lines, hold) = SESSION.with_borrow_mut(|session| session.run(&Worker));
        lines.into_iter().for_each(|lines| host::reply(lines.as_ptr(), lines.len()));
        hold
    }
}

// SAFETY: as for `extend_input`.
#[cfg(feature = "board")]
#[unsafe(no_mangle)]
extern "C" fn answer() {
    thread_local! {
        static BOARD: RefCell<sumito::web::Local> = RefCell::default();
    }
    let input = INPUT.take();
    let answer = BOARD.with_borrow_mut(|board| board.answer(&input));
    host::reply(answer.as_ptr(), answer.len());
}
