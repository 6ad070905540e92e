use alcove_app::widgets::format_field_error;
use alcove_protocol::ToolError;

#[test]
fn error_message_uses_field_label_instead_of_parameter_name() {
    let cases = [
        ("width_cm", "Width", "Width, in cm, must be below 20; received 30."),
        ("notch.width_cm", "Width", "Width, in cm, must be below 20; received 30."),
        ("latitude", "Latitude", "Latitude must be below 20; received 30."),
    ];
    for (path, label, expected) in cases {
        let error = ToolError::invalid_parameter(path, "be below 20", 30, "");
        assert_eq!(format_field_error(&error.to_string(), &error.parameter.unwrap(), label), expected);
    }
}
