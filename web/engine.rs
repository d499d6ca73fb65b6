//! The program that `rowsmith ship --web` compiles to WebAssembly, and `src/engine.js` runs.
//!
//! It only names what goes in and out of the module. Rust counts such a declaration as unsafe, which the
//! package forbids, so `ship` adds this file to its own copy of the package.

#![no_main]

use std::cell::RefCell;

use rowsmith::Server;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Milliseconds since some moment.
    safe fn now() -> f64;
    /// Hands over a reply, which the page copies at once.
    safe fn tell(start: *const u8, length: usize);
}

thread_local! {
    static INBOX: RefCell<Vec<u8>> = RefCell::default();
    static SERVER: RefCell<Server> = RefCell::new(Server::with_clock(|| now()));
}

/// Room for the page to write a request, followed by the bytes that go with it.
#[unsafe(no_mangle)]
extern "C" fn inbox(length: usize) -> *mut u8 {
    INBOX.set(vec![0; length]);
    INBOX.with_borrow_mut(Vec::as_mut_ptr)
}

/// Serves what is in the inbox, of which the request is the first `length` bytes.
#[unsafe(no_mangle)]
extern "C" fn serve(length: usize) {
    let inbox = INBOX.take();
    let (request, bytes) = inbox.split_at(length);
    SERVER.with_borrow_mut(|server| server.serve(request, bytes, &|reply| tell(reply.as_ptr(), reply.len())));
}
