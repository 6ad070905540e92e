use std::sync::mpsc::Receiver;

use alcove_protocol::messages::{EditorMode, ServerMessage, TabCommand, ViewKind};
use serde_json::json;

use crate::support::TestFixture;

fn collect_tab_commands(tab: &Receiver<ServerMessage>) -> Vec<TabCommand> {
    tab.try_iter()
        .filter_map(|message| if let ServerMessage::Command(command) = message { Some(command) } else { None })
        .collect()
}

#[test]
fn view_tools_send_tab_commands_without_changing_the_home() {
    let fixture = TestFixture::new();
    let (tab, before) = (fixture.open_tab(), fixture.get_home());
    fixture.call_ok("set_mode", json!({"mode": "Build"}));
    fixture.call_ok("set_view", json!({"view": "walk", "room": "Bedroom"}));
    fixture.call_ok("focus_object", json!({"object": "front door"}));
    assert_eq!(
        collect_tab_commands(&tab),
        [
            TabCommand::SetMode(EditorMode::Build),
            TabCommand::SetView {
                view: Some(ViewKind::Walk),
                level: Some("ground".into()),
                room: Some("bedroom".into())
            },
            TabCommand::Focus("door-1".into()),
        ]
    );
    assert_eq!(fixture.get_home(), before);
}

#[test]
fn failed_view_tool_sends_no_command() {
    let fixture = TestFixture::new();
    fixture.assert_call_fails("unavailable", "set_view", json!({"view": "plan"}));
    let tab = fixture.open_tab();
    fixture.assert_call_fails("not_found", "set_view", json!({"room": "cellar"}));
    fixture.assert_call_fails("not_found", "focus_object", json!({"object": "piano"}));
    for time in ["25:00", "12:60", "13 pm", "soon", "", "-1", "NaN"] {
        fixture.assert_call_fails("invalid", "set_time_of_day", json!({"time": time}));
    }
    for date in ["13-01", "02-30", "0-0", "21-12-2027", "June"] {
        fixture.assert_call_fails("invalid", "set_time_of_day", json!({"time": "noon", "date": date}));
    }
    assert_eq!(collect_tab_commands(&tab), []);
}

#[test]
fn common_time_formats_are_parsed() {
    let fixture = TestFixture::new();
    let tab = fixture.open_tab();
    let times =
        [("17:30", 17.5), ("5:30 PM", 17.5), ("17.30", 17.5), ("17.5", 17.5), ("12 a.m.", 0.0), ("Evening", 19.0)];
    for (time, hour) in times {
        fixture.call_ok("set_time_of_day", json!({"time": time}));
        assert_eq!(collect_tab_commands(&tab), [TabCommand::SetTime { hour, day: None }], "{time}");
    }
    for (date, day) in [("01-01", 1), ("2027-06-21", 172), ("12-31", 365)] {
        fixture.call_ok("set_time_of_day", json!({"time": "noon", "date": date}));
        assert_eq!(collect_tab_commands(&tab), [TabCommand::SetTime { hour: 12.0, day: Some(day) }], "{date}");
    }
}
