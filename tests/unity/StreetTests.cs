using System;
using System.Linq;
using System.Threading.Tasks;
using Groundwork;
using Groundwork.Native;
using UnityEngine;
using static Program;
using static SiteTests;

internal static class StreetTests
{
    private const string Town = "{\"version\": 1, \"land\": {\"width\": 320, \"depth\": 240}}";

    public static void CarsKeepToTheRightOfATurnedCitysStreets()
    {
        GroundworkCity city = new GameObject().Attach(new GroundworkCity { recipeJson = Town });
        StreetMap map = city.StreetMap;
        Check(map.Nearest(GwTravelMode.Driving, Vector3.zero) == null && map.GetWay(1) == null);
        Finish(city).transform.position = new Vector3(300, 12, -200);
        city.transform.localRotation = Quaternion.Euler(0, 70, 0);
        Engine.Step();

        Street street = city.GetStreets().OrderBy(each => each.Points.Count).Last();
        Vector3 middle = street.Points[street.Points.Count / 2];
        Vector3 ahead = (street.Points[street.Points.Count / 2 + 1] - middle).normalized;
        Vector3 right = Vector3.Cross(new Vector3(0, 1, 0), ahead);
        WaySpot spot = Task.Run(() => map.Nearest(GwTravelMode.Driving, middle, ahead)).Result.Value;
        Way lane = map.GetWay(spot.Way);
        Check((spot.Point - middle - right * (lane.Width / 2)).magnitude < 0.5 && (spot.Heading - ahead).magnitude < 0.2);
        Check(lane.Kind == GwWayKind.Lane && map.GetWay(lane.Next[0]).Points[0] == lane.Points[^1] && lane.Lights == null && map.IsGreen(spot.Way, 0));
        Check(map.Ways(GwTravelMode.Driving).Select(map.GetWay).Any(way => way.GivesWay.Count > 0 && way.Crosses.Count > way.GivesWay.Count));

        using var cars = new Travellers(map, 3);
        var poses = new Matrix4x4[3];
        float[] gaps = new float[3];
        Check(cars.Place(0, spot.Way, spot.Along) && cars.Place(1, spot.Way, spot.Along) && !cars.Place(2, 2));
        cars.KeepAside(1, 1);
        cars.Advance(new float[] { 0, 1, 0 }, 0.5f, poses);
        cars.Gaps(30, gaps);
        Check(Near((poses[0].GetPosition() - spot.Point).magnitude, 0) && Near(gaps[0], 0.5));
        Check(((Vector3)poses[0].GetColumn(2) - ahead).magnitude < 0.2 && ((Vector3)poses[0].GetColumn(0) - right).magnitude < 0.2);
        Check((poses[1].GetPosition() - spot.Point - right - ahead / 2).magnitude < 0.2 && poses[2].GetColumn(1).y == 0);
        Check(Throws<GroundworkException>(() => cars.Advance(new float[4], 1, poses)).Message.Contains("number of travellers"));
        Throws<ArgumentException>(() => cars.Advance(new float[3], 1, new Matrix4x4[2]));
    }

    public static void AWalkerOutlivesAnEditElsewhereAndIsLostWithItsCity()
    {
        GroundworkCity city = Finish(new GameObject().Attach(new GroundworkCity { recipeJson = Town }));
        Lot[] lots = Enumerable.Range(0, city.LotCount).Select(city.GetLot).OrderBy(lot => lot.Entrance.x).ToArray();
        static Vector3 Door(Lot lot) => (lot.Footprint[0] + lot.Footprint[1]) / 2;
        using var walker = new Travellers(city.StreetMap, 1);
        var pose = new Matrix4x4[1];
        Check(walker.Follow(0, city.StreetMap.Route(GwTravelMode.Walking, Door(lots[0]), Door(lots[9]))));

        city.recipeJson = Town.Replace("\"land\"", $"\"city\": {{\"edits\": [{{\"remove_lot\": {{\"id\": \"{lots[^1].Id}\"}}}}]}}, \"land\"");
        city.BuildInBackground();
        Check(Finish(city).LotCount == lots.Length - 1 && city.LotAt((lots[^1].Footprint[0] + lots[^1].Footprint[2]) / 2) == null);
        walker.Advance(new float[] { 900 }, 1, pose);
        Check(walker.State(0).Status == GwTravellerStatus.Arrived && (pose[0].GetPosition() - Door(lots[9])).magnitude < 0.5);

        city.Clear();
        walker.Advance(new float[] { 1 }, 1, pose);
        Check(walker.State(0).Status == GwTravellerStatus.Lost && city.StreetMap.Route(GwTravelMode.Walking, Vector3.zero, Vector3.one).Ways.Count == 0);
    }

    public static void AWorldsStreetsFollowItsOriginAndItsTiles()
    {
        const string Recipe = "{\"version\": 1, \"land\": {\"towns\": 1}, \"streaming\": {\"near_radius\": 50, \"far_radius\": 50, \"horizon\": 0}}";
        GroundworkWorld world = new GameObject().Attach(new GroundworkWorld { recipeJson = Recipe, frameBudgetMsec = 1000 });
        world.focus.Add(new GameObject { transform = { position = new Vector3(128, 0, 128) } }.transform);
        StepUntil(() => world.Tiles.Count == 1);
        world.ShiftOrigin(30, -20);
        Lot lot = world.GetLots(default)[3];
        Check(world.LotAt((lot.Footprint[0] + lot.Footprint[2]) / 2) is { Index: 3, Model: null } found && found.Id == lot.Id && found.Zone == lot.Zone);
        Vector3 road = world.GetStreets(default)[0].Points[1];
        Check(Near((world.NearestRoadPoint(road) - road)?.magnitude, 0));
        Throws<GroundworkException>(() => world.GetLots(new Vector2Int(9, 9)));

        WaySpot spot = world.StreetMap.Nearest(GwTravelMode.Driving, lot.Entrance).Value;
        using var car = new Travellers(world.StreetMap, 1);
        Check((spot.Point - lot.Entrance).magnitude < 3 && car.Place(0, spot.Way));
        world.StartStreaming();
        car.Advance(new float[1], 1, new Matrix4x4[1]);
        Check(car.State(0).Status == GwTravellerStatus.Lost);
        StepUntil(() => car.Place(0, spot.Way));
    }
}
