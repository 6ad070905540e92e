use alcove_floorplan::readers::{PlanFormat, ReadError, limits, read_plan};
use image::{GrayImage, ImageFormat, Luma};

use super::{FLAT_SVG, assert_room_sizes, create_offline_options, encode_image, render_svg, scans::create_zip};

fn read_expecting_error(bytes: &[u8]) -> ReadError {
    read_plan(bytes, &create_offline_options()).unwrap_err()
}

#[test]
fn each_invalid_file_returns_its_own_error() {
    assert_eq!(read_expecting_error(b""), ReadError::Empty);
    assert_eq!(read_expecting_error(b"Dear agent,"), ReadError::UnknownFormat);
    assert_eq!(read_expecting_error(b"AC1032\0\0"), ReadError::UnsupportedFormat("DWG", "DXF or PDF"));
    assert_eq!(read_expecting_error(&create_zip("Home", b"\xac\xed\0\x05")), ReadError::OldSweetHome);
    assert_eq!(read_expecting_error(&create_zip("letter.txt", b"")), ReadError::UnknownFormat);
    assert_eq!(read_expecting_error(&vec![0; limits::MAX_FILE_BYTES + 1]), ReadError::TooManyBytes);
    assert_eq!(
        read_expecting_error(&create_zip("Home.xml", &vec![b' '; limits::MAX_DECOMPRESSED_BYTES as usize + 1])),
        ReadError::DecompressedTooLarge
    );
    assert!(matches!(read_expecting_error(b"%PDF-1.7\n1 0 obj"), ReadError::Damaged(PlanFormat::Pdf, _)));
    assert!(
        read_expecting_error(br#"{"unit":"cm","rooms":[{"polygon":"big"}]}"#).to_string().contains("rooms[0].polygon")
    );
}

#[test]
fn a_truncated_or_oversized_image_is_rejected() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
        let bytes = encode_image(&render_svg(FLAT_SVG, 0.3), format);
        assert!(
            matches!(read_expecting_error(&bytes[..bytes.len() / 2]), ReadError::Damaged(PlanFormat::Picture, _)),
            "{format:?}"
        );
    }
    let mut jpeg = encode_image(&GrayImage::new(8, 8), ImageFormat::Jpeg);
    let frame = jpeg.windows(2).position(|pair| pair == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..frame + 9].copy_from_slice(&[0x30, 0, 0x30, 0]);
    assert_eq!(read_expecting_error(&jpeg), ReadError::TooManyPixels);
}

#[test]
fn an_image_without_a_plan_is_rejected() {
    let mut random = fastrand::Rng::with_seed(1);
    let table = GrayImage::from_fn(300, 200, |x, y| Luma([if x % 60 == 10 || y % 18 == 10 { 0 } else { 255 }]));
    let clouds = GrayImage::from_fn(300, 200, |x, y| {
        Luma([(120.0 + 90.0 * (x as f32 / 23.0).sin() * (y as f32 / 17.0).cos()) as u8 + random.u8(..30)])
    });
    for image in [GrayImage::from_pixel(1, 1, Luma([255])), GrayImage::new(90, 3), table, clouds] {
        assert_eq!(
            read_expecting_error(&encode_image(&image, ImageFormat::Png)),
            ReadError::NoPlan(PlanFormat::Picture),
            "{:?}",
            image.dimensions()
        );
    }
}

#[test]
fn an_outline_parses_identically_in_utf8_and_utf16() {
    let text = "\r\n {\"unit\":\"cm\",\"rooms\":[{\"polygon\":[[0,0],[400,0],[400,300],[0,300]]}],\"doors\":null}";
    let wide: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into(), format!("\u{feff}{text}").into_bytes(), wide] {
        assert_room_sizes(
            &read_plan(&bytes, &create_offline_options()).unwrap().to_source_outline(),
            &[[400.0, 300.0]],
            0.0,
        );
    }
}
