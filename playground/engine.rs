//! What the WebAssembly module exports. A request and then its answer pass through one buffer, as JSON.

#![cfg(target_family = "wasm")]

use std::cell::RefCell;

use btlang::__private::{NEW_STACK, Playground};

thread_local! {
    static PLAYGROUND: RefCell<Playground> = RefCell::default();
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
}

/// Makes room for a request of so many bytes.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) {
    BUFFER.set(vec![0; length]);
}

/// Puts the answer in the request's place. After a trap the buffer has the panic's words, or nothing.
#[unsafe(no_mangle)]
extern "C" fn serve() {
    std::panic::set_hook(Box::new(|panic| BUFFER.set(panic.to_string().into())));
    NEW_STACK.set(on_new_stack);
    let request = BUFFER.take();
    let mut report = |json: &str| tell(json.as_ptr(), json.len());
    BUFFER.set(PLAYGROUND.with_borrow_mut(|playground| playground.answer(&request, &mut report)).into());
}

#[unsafe(no_mangle)]
extern "C" fn start() -> *mut u8 {
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

#[unsafe(no_mangle)]
extern "C" fn length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

struct Work<'a> {
    run: &'a mut dyn FnMut(),
    is_done: bool,
}

#[link(wasm_import_module = "worker")]
unsafe extern "C" {
    /// It calls [`resume`] with this, on a new stack if the browser can make one, before it returns.
    safe fn hand_over(work: *mut ());
    /// It sends this JSON to the page, while the work goes on.
    safe fn tell(start: *const u8, length: usize);
}

fn on_new_stack(run: &mut dyn FnMut()) {
    let mut work = Work { run, is_done: false };
    hand_over((&raw mut work).cast());
    // A trap ends only the stack that it is on. The buffer keeps its words.
    if !work.is_done {
        std::process::abort();
    }
}

#[unsafe(no_mangle)]
extern "C" fn resume(work: &mut Work) {
    (work.run)();
    work.is_done = true;
}
