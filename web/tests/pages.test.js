// One browser serves all the tests, so they run in one process.
import "./play.js";
import "./analyse.js";
import "./review.js";
import "./reports.js";
