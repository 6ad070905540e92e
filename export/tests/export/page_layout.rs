//! The choice of a PDF's paper and scale.

use alcove_export::{ExportFormat, ExportOptions, PaperFormat, PrintSettings, export_home, validate_export};
use alcove_floorplan::templates;
use alcove_geometry::Plan;
use alcove_scene::{Home, Units};

/// The short and long side of each page, in whole millimeters.
fn measure_pages(home: &Home, options: &ExportOptions) -> Vec<[f32; 2]> {
    let pdf = hayro::hayro_syntax::Pdf::new(
        export_home(ExportFormat::Pdf, home, &Plan::from_home(home), options).unwrap().bytes,
    )
    .unwrap();
    let sizes = pdf.pages().iter().map(|page| page.render_dimensions());
    sizes.map(|(x, y)| [x.min(y), x.max(y)].map(|points| (points / 72.0 * 25.4).round())).collect()
}

#[test]
fn every_template_prints_on_a4_or_letter_at_the_largest_standard_scale_that_fits() {
    let cases = [
        (Units::Metric, PaperFormat::A4, [210.0, 297.0], [50, 75, 100, 125, 150]),
        (Units::Imperial, PaperFormat::Letter, [216.0, 279.0], [48, 64, 96, 128, 192]),
    ];
    for template in templates::list_templates() {
        for (units, paper, expected_size, scales) in cases {
            let mut home = template.to_home();
            home.settings.units = units;
            let plan = Plan::from_home(&home);
            assert_eq!(
                measure_pages(&home, &ExportOptions::default()),
                vec![expected_size; home.levels.len()],
                "{}",
                template.id
            );
            let fits = |scale: &u32| {
                let options = ExportOptions { scale: Some(*scale), paper: Some(paper), ..ExportOptions::default() };
                export_home(ExportFormat::Pdf, &home, &plan, &options).is_ok()
            };
            let expected = PrintSettings { scale: scales.into_iter().find(fits).unwrap(), paper: Some(paper) };
            assert_eq!(
                validate_export(ExportFormat::Pdf, &home, &plan, &ExportOptions::default()).unwrap(),
                Some(expected)
            );
        }
    }
}

#[test]
fn a_requested_scale_selects_the_smallest_paper_that_fits_or_reports_the_required_paper() {
    let home = templates::find_template("two-bedroom").unwrap().to_home();
    let options = ExportOptions { scale: Some(50), ..ExportOptions::default() };
    assert_eq!(measure_pages(&home, &options), [[297.0, 420.0]]);
    let error = validate_export(
        ExportFormat::Pdf,
        &home,
        &Plan::from_home(&home),
        &ExportOptions { paper: Some(PaperFormat::A4), ..options },
    )
    .unwrap_err();
    assert_eq!(error.to_string(), "At 1:50 the plan does not fit on A4. Choose A3 paper, or a smaller scale.");
}
