//! Access levels, error kinds and the pool for long jobs.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use alcove_protocol::{ErrorKind, ToolError, messages::Actor};
use alcove_tools::{AccessLevel, AccessScope, Caller, ToolInvocation, list_tools};
use serde_json::json;

use crate::support::TestFixture;

#[test]
fn each_tool_is_forbidden_below_its_access_level() {
    let fixture = TestFixture::new();
    let list_forbidden = |can_edit: bool| -> Vec<&str> {
        let scope = AccessScope::Home { id: fixture.home_id.clone(), can_edit };
        let caller = Caller { scope, ..Caller::from_operator(Actor::Agent("Ada".into())) };
        // The unknown parameter makes every permitted call fail before it has an effect.
        let is_forbidden = |tool: &&str| {
            let outcome = fixture.engine.try_call(&ToolInvocation::new(caller.clone(), *tool, json!({"unknown": 1})));
            outcome.unwrap_err().kind == ErrorKind::Forbidden
        };
        list_tools().iter().map(|entry| entry.tool.name).filter(is_forbidden).collect()
    };
    assert_eq!(list_forbidden(true), [""; 0]);

    let forbidden_to_viewers = list_forbidden(false);
    for tool in list_tools().iter().map(|entry| entry.tool) {
        // A viewer's photograph is not added to the gallery.
        let is_harmless = tool.is_read_only() || tool.name == "render_view";
        let is_public = is_harmless && !["get_history", "get_proposal"].contains(&tool.name);
        assert_eq!(tool.access == AccessLevel::Viewer, is_public, "{}", tool.name);
        assert_eq!(forbidden_to_viewers.contains(&tool.name), !is_public, "{}", tool.name);
    }
}

#[test]
fn error_kinds_have_stable_names_and_http_statuses() {
    for (kind, name, status) in [
        (ErrorKind::Invalid, "invalid", 400),
        (ErrorKind::TooLarge, "invalid", 413),
        (ErrorKind::NotFound, "not_found", 404),
        (ErrorKind::Blocked, "blocked", 409),
        (ErrorKind::Forbidden, "unavailable", 403),
        (ErrorKind::RateLimited, "unavailable", 429),
        (ErrorKind::Panic, "unavailable", 500),
    ] {
        assert_eq!(ToolError::new(kind, "", "").into_result()["error"], name);
        assert_eq!(kind.to_http_status(), status);
    }
    let error =
        ToolError::invalid_parameter("by_cm", "be between 1 and 500", 720.0, "Try less.").with_field("max_cm", 500);
    assert_eq!(error.detail, "`by_cm` must be between 1 and 500; received 720.");
    assert_eq!(ToolError::from_result(error.clone().into_result()), error);
}

#[test]
fn long_jobs_are_limited_to_one_per_core_and_a_panic_releases_its_permit() {
    let fixture = TestFixture::new();
    let resources = fixture.engine.resources();
    let permit_count = thread::available_parallelism().unwrap().get().max(2);
    for _ in 0..=permit_count {
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            resources.run_with_cpu_permit(|| std::panic::resume_unwind(Box::new(())))
        }));
        assert!(outcome.is_err());
    }
    let (running_count, peak_count) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let job = || {
        peak_count.fetch_max(running_count.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
        // An idle rayon thread would start another queued job here.
        for _ in 0..100 {
            thread::yield_now();
            rayon::yield_now();
        }
        running_count.fetch_sub(1, Ordering::SeqCst);
    };
    thread::scope(|scope| (0..4 * permit_count).for_each(|_| drop(scope.spawn(|| resources.run_with_cpu_permit(job)))));
    assert!((1..=permit_count).contains(&peak_count.into_inner()));
}
