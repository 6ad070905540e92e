//! Static pages with one message and at most one button or form.

use alcove_protocol::{ErrorKind, ToolError};
use axum::response::{Html, IntoResponse, Response};

use super::HttpError;

pub enum NoticeButton {
    None,
    OpenHomes,
    /// Posts to the page's own URL. It holds the button's label.
    Submit(&'static str),
    /// A form that posts to the page's own URL. It holds the form's content as HTML.
    Form(String),
}

pub fn render_notice(heading: &str, text: &str, button: NoticeButton) -> Html<String> {
    let [heading, text] = [heading, text].map(alcove_shapes::plan::escape_xml);
    let button = match button {
        NoticeButton::None => String::new(),
        NoticeButton::OpenHomes => r#"<a class="btn primary" href="/">Open your homes</a>"#.into(),
        NoticeButton::Submit(label) => {
            format!(r#"<form method="post"><button class="btn primary">{label}</button></form>"#)
        }
        NoticeButton::Form(content) => format!(r#"<form method="post">{content}</form>"#),
    };
    Html(format!(include_str!("notice.html"), heading = heading, text = text, button = button))
}

/// An error response in HTML, for a URL that a browser navigates to.
pub struct ErrorPage(HttpError);

impl<T: Into<HttpError>> From<T> for ErrorPage {
    fn from(error: T) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for ErrorPage {
    fn into_response(self) -> Response {
        let (status, HttpError(ToolError { kind, detail, suggestion, .. })) = (self.0.get_status(), self.0);
        let button = if kind == ErrorKind::Forbidden { NoticeButton::None } else { NoticeButton::OpenHomes };
        (status, render_notice(&detail, &suggestion, button)).into_response()
    }
}
