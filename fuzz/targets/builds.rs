//! Maven, Gradle, YAML and properties, with placeholders, profiles and gateway routes.

#![no_main]

libfuzzer_sys::fuzz_target!(|project: &str| {
    // The sources stay small, so that the effort goes to the other files.
    let mut files = project.split("//- ").filter_map(|file| file.split_once('\n'));
    if files
        .all(|(name, text)| !name.contains(".java") && !name.contains(".kt") || text.len() < 400)
    {
        spancov_fuzz::check_inventory(spancov_fuzz::scan(project).1);
    }
});
