#include <assert.h>
#include <groundwork.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t issues_shown = 0;

static void show_issues(GwBundleReport report) {
    assert(gw_bundle_report_issues(report, NULL, 0, &issues_shown) == GW_OK);
}

static GwStatus load(void) {
    // example: gw_bundle_load
    return status;
}

static GwPlan dress(const char *recipe) {
    GwCity city = 0;
    GwPlan plan = 0;
    GwLotInfo lot = {0};
    // example: gw_recipe_add_art
    assert(status == GW_OK && gw_city_plan(city, &plan) == GW_OK);
    assert(gw_plan_lot_infos(plan, &lot, 1, &length) == GW_OK && strcmp(lot.model, "house") == 0);
    return plan;
}

static void drive(GwStreetMap map) {
    // example: gw_travellers_advance
    const double moved = fabs(poses[3] - spot.point.x) + fabs(poses[11] - spot.point.z);
    assert(is_placed && moved > 0.16 && moved < 0.24);
}

int main(void) {
    GwStreetMap map = 0;
    const GwPlan plan = dress("{\"version\": 1, \"land\": {\"width\": 240, \"depth\": 240}}");
    assert(gw_street_map_create(plan, &map) == GW_OK);
    drive(map);
    assert(load() == GW_ERROR_REFUSED && issues_shown == 1);
    // A folder loads whatever it is called.
    assert(rename("files/hall", "hall.zip") == 0 && load() == GW_OK);
    return 0;
}
