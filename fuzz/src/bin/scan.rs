#![no_main]

groundwork_fuzz::target!(scan);
