//! The built-in list of cities.

use std::{cmp::Reverse, collections::BTreeMap, sync::LazyLock};

use alcove_protocol::{ErrorKind, Result, ToolError, truncate_with_ellipsis};
use alcove_scene::fold_accents;

const MAX_SUGGESTIONS: usize = 6;
const MAX_QUERY_CHARS: usize = 100;
/// A name means its largest city, unless another has at least this fraction of its population.
const AMBIGUOUS_POPULATION_FRACTION: f64 = 0.3;
/// A city that only has the name as another spelling counts with this fraction of its population.
const ALIAS_WEIGHT: f64 = 0.25;
const COUNTRY_ALIASES: [(&str, &str); 6] =
    [("uk", "GB"), ("england", "GB"), ("scotland", "GB"), ("wales", "GB"), ("usa", "US"), ("netherlands", "NL")];

pub(super) struct City {
    name: &'static str,
    /// `name` as `fold_name` gives it.
    key: String,
    country_code: &'static str,
    country: &'static str,
    state: &'static str,
    pub latitude: f64,
    pub longitude: f64,
    population_thousands: u32,
    aliases: &'static str,
    pub time_zone: &'static str,
}

/// The largest first.
static CITIES: LazyLock<Vec<City>> = LazyLock::new(|| {
    let (mut cities, mut countries, mut time_zone) = (Vec::new(), BTreeMap::new(), "");
    for line in include_str!("cities.tsv").lines().filter(|line| !line.starts_with('#')) {
        match line.split('\t').collect::<Vec<_>>()[..] {
            [code, country] => _ = countries.insert(code, country),
            [name, country_code, state, latitude, longitude, population, aliases] => cities.push(City {
                name,
                key: fold_name(name),
                country_code,
                country: countries.get(country_code).copied().unwrap_or(country_code),
                state,
                latitude: latitude.parse().unwrap_or_default(),
                longitude: longitude.parse().unwrap_or_default(),
                population_thousands: population.parse().unwrap_or_default(),
                aliases,
                time_zone,
            }),
            _ => time_zone = line,
        }
    }
    cities.sort_by_key(|city| Reverse(city.population_thousands));
    cities
});

/// Lower-case words without diacritics or punctuation.
fn fold_name(name: &str) -> String {
    let folded = fold_accents(name).to_lowercase();
    let words = folded.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| if word == "saint" { "st" } else { word }).collect::<Vec<_>>().join(" ")
}

/// A city's name, and the states or countries that follow it after commas.
struct CityQuery {
    name: String,
    regions: Vec<String>,
}

impl CityQuery {
    fn new(text: &str) -> Self {
        let text: String = text.chars().take(MAX_QUERY_CHARS).collect();
        let mut parts = text.split(',').map(fold_name);
        Self { name: parts.next().unwrap_or_default(), regions: parts.filter(|part| !part.is_empty()).collect() }
    }

    fn matches_regions(&self, city: &City) -> bool {
        self.regions.iter().all(|region| {
            [city.country_code, city.state].iter().any(|code| code.eq_ignore_ascii_case(region))
                || COUNTRY_ALIASES.contains(&(region.as_str(), city.country_code))
                || fold_name(city.country) == *region
        })
    }

    /// The cities of this name, each with its weight, the likeliest first.
    fn list_matches(&self) -> Vec<(f64, &'static City)> {
        let get_weight = |city: &City| {
            let is_first_word = city.key.strip_prefix(&self.name).is_some_and(|rest| rest.starts_with(' '));
            let is_alias = || is_first_word || city.aliases.split(',').any(|alias| alias == self.name);
            if city.key == self.name { Some(1.0) } else { is_alias().then_some(ALIAS_WEIGHT) }
        };
        let cities = CITIES.iter().filter(|_| !self.name.is_empty());
        let weighted = cities.filter_map(|city| Some((get_weight(city)? * f64::from(city.population_thousands), city)));
        let mut matches: Vec<_> = weighted.filter(|(_, city)| self.matches_regions(city)).collect();
        matches.sort_by(|a, b| b.0.total_cmp(&a.0));
        matches
    }
}

impl City {
    /// Such as `Lisbon, Portugal` or `Portland, OR, United States`. `find_city` accepts it.
    pub fn format_label(&self) -> String {
        let name = self.name.split(',').next().unwrap_or_default();
        let country = if self.country.contains(',') { self.country_code } else { self.country };
        [name, self.state, country].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }
}

/// The labels of the cities whose name is, or starts with, `text`.
pub fn list_city_suggestions(text: &str) -> Vec<String> {
    let query = CityQuery { regions: Vec::new(), ..CityQuery::new(text) };
    let prefixed = CITIES.iter().filter(|city| !query.name.is_empty() && city.key.starts_with(&query.name));
    let mut labels = Vec::new();
    for label in query.list_matches().into_iter().map(|(_, city)| city).chain(prefixed).map(City::format_label) {
        labels.extend((!labels.contains(&label)).then_some(label));
        if labels.len() == MAX_SUGGESTIONS {
            break;
        }
    }
    labels
}

pub(super) fn find_city(text: &str) -> Result<&'static City> {
    let (query, received) = (CityQuery::new(text), truncate_with_ellipsis(text.trim(), 40));
    let mut matches = query.list_matches();
    // "Cambridge UK", without a comma.
    for (index, _) in query.name.rmatch_indices(' ').filter(|_| query.regions.is_empty()) {
        if matches.is_empty() {
            matches = CityQuery::new(&format!("{},{}", &query.name[..index], &query.name[index..])).list_matches();
        }
    }
    let Some(&(weight, city)) = matches.first() else {
        let mut alternatives = list_city_suggestions(text);
        if alternatives.is_empty() {
            alternatives = list_city_suggestions(&query.name.chars().take(4).collect::<String>());
        }
        let detail = format!("`place` \"{received}\" is not among the built-in cities, of over 50,000 people.");
        let error =
            ToolError::new(ErrorKind::NotFound, detail, "Name the nearest city, or give coordinates like 51.5, -0.13.");
        return Err(error.with_parameter("place").with_field("alternatives", alternatives));
    };
    let is_exact_label = fold_name(&city.format_label()) == fold_name(text);
    let rivals = matches.iter().filter(|(other, _)| *other >= weight * AMBIGUOUS_POPULATION_FRACTION);
    let mut labels: Vec<_> = rivals.take(MAX_SUGGESTIONS).map(|(_, city)| city.format_label()).collect();
    labels.dedup();
    if labels.len() > 1 && !is_exact_label {
        let error =
            ToolError::invalid(format!("`place` \"{received}\" may be {}.", labels.join(" or ")), "Add its country.");
        return Err(error.with_parameter("place").with_field("alternatives", labels));
    }
    Ok(city)
}

/// Parses `51.5, -0.13`, `51,5; -0,13` or `33°52'S 151°13'E` to a latitude and a longitude. `None` for a name.
pub(super) fn parse_coordinates(text: &str) -> Result<Option<[f64; 2]>> {
    let normalized = text.to_uppercase().replace('−', "-");
    if !normalized.contains(|it: char| it.is_ascii_digit())
        || normalized.contains(|it: char| it.is_alphabetic() && !"NSEWº".contains(it))
    {
        return Ok(None);
    }
    let has_decimal_commas = !normalized.contains('.') && normalized.matches(',').count() > 1;
    let parse_numbers = |part: &str| {
        let is_numeric = |it: char| it.is_ascii_digit() || "-.".contains(it) || (has_decimal_commas && it == ',');
        let words =
            part.split(|it: char| !is_numeric(it)).map(|word| word.trim_matches(',')).filter(|it| !it.is_empty());
        words.map(|word| word.replace(',', ".").parse::<f64>().ok()).collect::<Option<Vec<_>>>()
    };
    let parse_angle = |part: &str, negative: char| {
        let numbers = parse_numbers(part).filter(|numbers| (1..=3).contains(&numbers.len()))?;
        let degrees: f64 = numbers.iter().zip([1.0, 60.0, 3600.0]).map(|(number, unit)| number.abs() / unit).sum();
        Some(if part.contains(negative) || part.contains('-') { -degrees } else { degrees })
    };
    let coordinates = match normalized.find(['N', 'S']).map(|index| normalized.split_at(index + 1)) {
        Some((latitude, longitude)) => {
            parse_angle(latitude, 'S').zip(parse_angle(longitude, 'W')).map(<[f64; 2]>::from)
        }
        None if normalized.contains(['E', 'W']) => None,
        None => parse_numbers(&normalized).and_then(|numbers| numbers.try_into().ok()),
    };
    let valid = coordinates.filter(|[latitude, longitude]| latitude.abs() <= 90.0 && longitude.abs() <= 180.0);
    let requirement = "be a city, or a latitude up to 90 and a longitude up to 180";
    valid
        .map(Some)
        .ok_or_else(|| ToolError::invalid_parameter("place", requirement, text, "Write them like 51.5, -0.13."))
}
