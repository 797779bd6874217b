//! What the WebAssembly module exports. A request and then its answer pass through one buffer, as JSON.

use std::cell::RefCell;

use btlang::__private::Playground;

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
    let request = BUFFER.take();
    BUFFER.set(PLAYGROUND.with_borrow_mut(|playground| playground.answer(&request)).into());
}

#[unsafe(no_mangle)]
extern "C" fn start() -> *mut u8 {
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

#[unsafe(no_mangle)]
extern "C" fn length() -> usize {
    BUFFER.with_borrow(Vec::len)
}
