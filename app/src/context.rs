//! Page-wide state, stored by type in the page's root owner.
//!
//! Leptos looks up a context from the current owner, and a timer, a future or a socket callback has none. These
//! functions always start from the root, so they work anywhere.

use std::cell::RefCell;

use leptos::{prelude::*, reactive::owner::WeakOwner};

thread_local! {
    /// The server renders a page synchronously on one thread, so one root per thread is enough.
    static ROOT_OWNER: RefCell<Option<WeakOwner>> = const { RefCell::new(None) };
}

/// Makes the current owner the root of the page.
pub fn set_root_owner() {
    ROOT_OWNER.set(Owner::current().map(|owner| owner.downgrade()));
}

fn get_root_owner() -> Owner {
    ROOT_OWNER.with_borrow(|root| root.as_ref()?.upgrade()).expect("`set_root_owner` runs before any view is built")
}

/// The value of type `T` that the shell provided when it built the page.
pub fn use_page_context<T: Clone + 'static>() -> T {
    get_root_owner().with(expect_context)
}

/// A feature's own state. `create` runs at first use, and its result lives as long as the page.
pub fn use_feature_state<T: Clone + Send + Sync + 'static>(create: fn() -> T) -> T {
    get_root_owner().with(|| {
        use_context().unwrap_or_else(|| {
            let state = untrack(create);
            provide_context(state.clone());
            state
        })
    })
}
