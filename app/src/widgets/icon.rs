use leptos::prelude::*;

macro_rules! icons {
    ($($name:ident $path:literal)*) => {
        /// Stroked icons in a 24 × 24 view box.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Icon {
            $($name,)*
        }

        impl Icon {
            pub fn path(self) -> &'static str {
                match self { $(Self::$name => $path,)* }
            }
        }
    };
}

icons! {
    Agent "M11 4l1.9 5.6 5.6 1.9-5.6 1.9L11 19l-1.9-5.6L3.5 11.5l5.6-1.9zM19 3v4M17 5h4"
    AlignBottom "M4 20h16M7 16V5h3v11zM14 16V9h3v7z"
    AlignCentre "M12 3v18M6 7h12v3H6zM8 14h8v3H8z"
    AlignLeft "M4 4v16M8 7h11v3H8zM8 14h7v3H8z"
    AlignMiddle "M3 12h18M7 6v12h3V6zM14 8v8h3V8z"
    AlignRight "M20 4v16M16 7H5v3h11zM16 14H9v3h7z"
    AlignTop "M4 4h16M7 8v11h3V8zM14 8v7h3V8z"
    Bin "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5"
    Camera "M3 8h4l2-3h6l2 3h4v11H3zM12 9.7a3.3 3.3 0 1 0 .01 0"
    Cart "M3 4h2.5l2.5 11h10l2-8H6.5M9 19.5h.01M17 19.5h.01"
    Chat "M4 5h16v11H10l-4 4v-4H4z"
    Check "M5 12.5l4.5 4.5L19 7.5"
    ChevronDown "M6 9l6 6 6-6"
    ChevronLeft "M15 6l-6 6 6 6"
    ChevronRight "M9 6l6 6-6 6"
    ChevronUp "M6 15l6-6 6 6"
    Close "M6 6l12 12M18 6L6 18"
    Compare "M12 3v18M9 5H4v14h5M15 5h5v14h-5"
    Copy "M9 9h11v11H9zM5 15H4V4h11v1"
    Cube "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9"
    Divider "M4 4v16M20 4v16M7 12h2M11 12h2M15 12h2"
    Door "M3 20h18M6 20V4h12v16M14.5 12h.01"
    Doorway "M3 20h4V5h10v15h4"
    DoubleDoor "M2 20h20M4 20V4h16v16M12 4v16M9.5 12h.01M14.5 12h.01"
    Download "M12 4v11M7 10.5l5 5 5-5M5 20h14"
    Ell "M4 4h16v8h-8v8H4z"
    Error "M12 3a9 9 0 1 0 .01 0M12 7.5v5.5M12 16.5h.01"
    External "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6"
    Eye "M2.5 12S6 5.5 12 5.5 21.5 12 21.5 12 18 18.5 12 18.5 2.5 12 2.5 12zM12 9.5a2.5 2.5 0 1 0 .01 0"
    Frame "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5"
    History "M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5M12 8v4.5l3 1.5"
    Home "M4 10.5L12 4l8 6.5V20h-5.5v-6h-5v6H4z"
    Image "M4 5h16v14H4zM4 16l5-5 5 5 2-2 4 4M15.5 9h.01"
    Info "M12 3a9 9 0 1 0 .01 0M12 11v5.5M12 7.5h.01"
    Keyboard "M3 6h18v12H3zM7 10h.01M10.5 10h.01M14 10h.01M17 10h.01M8 14h8"
    Link "M10 14l4-4M11 7l1.5-1.5a4.2 4.2 0 0 1 6 6L17 13M13 17l-1.5 1.5a4.2 4.2 0 0 1-6-6L7 11"
    List "M9 6h11M9 12h11M9 18h11M4.5 6h.01M4.5 12h.01M4.5 18h.01"
    Lock "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3"
    Minus "M5 12h14"
    Moon "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z"
    Palette "M12 3a9 9 0 0 0 0 18c2.5 0 2-2.2 1.5-3.5S14 15 16 15h2c2 0 3-1.5 3-3.5C21 7 17 3 12 3zM7.5 12h.01M9.5 8h.01M14.5 7.5h.01"
    Pencil "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5"
    Plan "M4 4h16v16H4zM4 13h5M13 13h7M13 4v5M13 13v3"
    Plus "M12 5v14M5 12h14"
    Pointer "M5 4l5.5 16 2.7-6.8L20 10.5z"
    Railing "M3 7h18M3 19h18M6 7v12M10 7v12M14 7v12M18 7v12"
    Redo "M15 5l5 5-5 5M20 10H9a5 5 0 0 0 0 10h3"
    Room "M4 4h16v16h-6M4 4v16h5M9 20v-5"
    RotateLeft "M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5"
    RotateRight "M20 12a8 8 0 1 1-2.5-5.8L20 8.5M20 4v4.5h-4.5"
    Route "M6 16a2 2 0 1 0 .01 0M18 4a2 2 0 1 0 .01 0M8 18h7a3 3 0 0 0 0-6H9a3 3 0 0 1 0-6h7"
    Ruler "M3 16L16 3l5 5L8 21zM7 12l2 2M10 9l2 2M13 6l2 2"
    Search "M11 4a7 7 0 1 0 .01 0M16 16l4.5 4.5"
    Send "M12 20V5M6 11l6-6 6 6"
    Settings "M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 .01 0M9 15a2 2 0 1 0 .01 0"
    Share "M12 15V4M8 7.5L12 3.5l4 4M5 12v8h14v-8"
    Shuffle "M3 7h4l9 10h5M3 17h4l2.5-2.8M13.5 9.8L16 7h5M18 4l3 3-3 3M18 14l3 3-3 3"
    SlidingDoor "M2 20h20M4 20V4h16v16M12 4v16M6.5 12H10M8.5 10.5L10 12l-1.5 1.5"
    Sofa "M5 11V8a2 2 0 0 1 2-2h10a2 2 0 0 1 2 2v3M3 17v-4a2 2 0 0 1 4 0v1h10v-1a2 2 0 0 1 4 0v4zM6 17v2M18 17v2"
    Sun "M12 8a4 4 0 1 0 .01 0M12 2.5v2M12 19.5v2M2.5 12h2M19.5 12h2M5.3 5.3l1.4 1.4M17.3 17.3l1.4 1.4M5.3 18.7l1.4-1.4M17.3 6.7l1.4-1.4"
    Tag "M4 4h7.5l9 9-7.5 7.5-9-9zM8 8h.01"
    Tools "M20 7.5a5 5 0 0 1-6.5 5.5L7 19.5A1.8 1.8 0 0 1 4.5 17l6.5-6.5A5 5 0 0 1 16.5 4L14 7l.5 2.5L17 10z"
    Truck "M5 17H2.5V6H14v11H9M14 9h4l3.5 4v4H19M15 17h-1M7 15a2 2 0 1 0 .01 0M17 15a2 2 0 1 0 .01 0"
    Undo "M9 5l-5 5 5 5M4 10h11a5 5 0 0 1 0 10h-3"
    Unlock "M5 11h14v9H5zM8 11V8a4 4 0 0 1 7.7-1.5"
    Upload "M12 16V5M7 9.5l5-5 5 5M5 20h14"
    Walk "M13 3a1.5 1.5 0 1 0 .01 0M7.5 12.5L9 9.5l3.5-1 2 3 3 1M12.5 8.5L11 14l3.5 3v4M11 14l-1 3.5L7 21"
    Wall "M3 5h18v14H3zM3 12h18M9 5v7M15 12v7"
    Warning "M12 4l9.5 16h-19zM12 10v4.5M12 17.2h.01"
    Window "M5 4h14v16H5zM12 4v16M5 12h14"
}

/// A decorative icon, hidden from screen readers. The enclosing control provides the label.
pub fn icon(icon: Icon) -> AnyView {
    view! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=icon.path() /></svg> }.into_any()
}
