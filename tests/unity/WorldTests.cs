using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Groundwork;
using Groundwork.Native;
using UnityEngine;
using static Program;

internal static class WorldTests
{
    // Round the middle of a tile, it is near and its four neighbours are far.
    private const string Recipe =
        "{\"version\": 1, \"land\": {\"towns\": 1}, \"streaming\": {\"near_radius\": 50, \"far_radius\": 150, \"hysteresis\": 0, \"horizon\": 0, \"threads\": 2}}";

    private static readonly Vector2Int Home = new(0, 0), North = new(0, 1);

    public static void TilesBecomeObjectsRoundTheFocusAndLeaveNothingBehind()
    {
        GroundworkWorld world = Start();
        var events = new List<(string What, Vector2Int Where)>();
        world.tileReady.AddListener(tile => events.Add((tile.IsSolid ? "near" : "far", tile.Coordinates)));
        world.tileGone.AddListener(tile => events.Add((tile.Root.childCount > 0 ? "gone" : "gone too soon", tile.Coordinates)));
        Settle(world);
        Check(events.Count == 5 && events.Contains(("near", Home)) && events.Contains(("far", North)));
        Check(Chunk(world, Home).GetComponent<MeshCollider>() != null && Chunk(world, North).GetComponent<MeshCollider>() == null);
        Texture2D picture = (Texture2D)Chunk(world, North).GetComponent<MeshRenderer>().sharedMaterial.mainTexture;
        Check(picture.width == 65 && picture.GetPixels32().All(pixel => pixel.g > 0.1), "a coarse tile is painted between its vertices");

        Transform coarse = world.Tiles[North].Root;
        events.Clear();
        world.focus[0].position = new Vector3(128, 0, 384);
        Settle(world);
        Check(events.Count(each => each.What == "gone") == 3 && events.Contains(("near", North)) && coarse == null && world.transform.childCount == 5);

        events.Clear();
        world.Evict(North);
        Settle(world);
        Check(events.SequenceEqual(new[] { ("gone", North), ("near", North) }));

        world.focus.Clear();
        Settle(world);
        Check(world.Tiles.Count == 0 && Engine.Objects.Count == 2 && Engine.Assets.All(asset => asset is Material { IsShipped: true }));
    }

    public static void APointIsSolidOnlyOnceEveryTileThatReachesItHasItsObjects()
    {
        GroundworkWorld world = Start();
        var border = new Vector3(128, 0, 254);
        (world.frameBudgetMsec, world.focus[0].position, world.ground) = (0, border, new GameObject().Attach(new SceneGround()));
        var dropped = new List<GroundChange>();
        world.ground.groundChanged.AddListener(dropped.Add);
        StepUntil(() => world.Tiles.Count > 0);
        Check(!world.IsSolidAt(border) && world.Tiles.Count == 1);
        dropped.Clear();
        StepUntil(() => world.IsSolidAt(border));
        Engine.Step(1);
        Check(world.Tiles[Home].IsSolid && world.Tiles[North].IsSolid && dropped.Any(change => change.Reason == "invalidate"), "the ground forgets what it had cached");
    }

    public static void AWorldSaysThatARouteStopsShortOrThatItHasNoRoads()
    {
        GroundworkWorld world = Start();
        Settle(world);
        Check(world.RouteReaches(world.NearestRoadPoint(new Vector3(128, 0, 128)).Value) && !world.RouteReaches(new Vector3(3000, 0, 0)));
        world.recipeJson = Recipe.Replace("\"land\"", "\"city\": {\"water_level\": 900}, \"land\"");
        world.StartStreaming();
        Settle(world);
        Check(world.Problems.Single().Code == "no_roads" && Engine.Log.Single().Contains("no_roads"));
        Engine.Log.Clear();
    }

    public static void AWorldKnowsItsLots()
    {
        GroundworkWorld world = Start();
        Settle(world);
        Vector3 point = Enumerable.Range(0, 64 * 64).Select(i => new Vector3(i % 64 * 4, 0, i / 64 * 4)).First(at => world.LotAt(at) != null);
        Lot lot = world.LotAt(point).Value;
        Check(lot.Footprint.Min(corner => corner.z) < point.z && lot.Footprint.Max(corner => corner.z) > point.z);
        Check(world.LotAt(lot.Entrance) == null);
    }

    public static void TheHorizonIsNoTileAndHasNoCollider()
    {
        GroundworkWorld world = Start();
        int events = 0;
        world.tileReady.AddListener(_ => events++);
        world.tileGone.AddListener(_ => events++);
        world.recipeJson = Recipe.Replace("\"horizon\": 0,", "");
        world.StartStreaming();
        Engine.Step();
        StepUntil(() => world.Stats().Waiting == 0);
        Transform land = world.transform.Find("Horizon").GetChild(0);
        Check(events == 5 && world.Tiles.Count == 5 && land.GetComponent<Collider>() == null);
        Check(land.GetComponent<MeshRenderer>().enabled && land.GetComponent<MeshFilter>().sharedMesh.bounds.extents.x > 4000);
        world.focus.Clear();
        Settle(world);
        Check(events == 10);
    }

    public static void ATurnedWorldIsRefused()
    {
        GroundworkWorld world = Start();
        world.transform.localRotation = Quaternion.Euler(0, 30, 0);
        Check(Throws<InvalidOperationException>(world.StartStreaming).Message.Contains("turned"));
    }

    public static void WithNoBudgetAFrameMakesOrDestroysOneObject()
    {
        GroundworkWorld world = Start();
        (world.frameBudgetMsec, world.ground) = (0, new GameObject().Attach(new SceneGround()));
        StepUntil(() => Engine.Active<MeshRenderer>().Any());
        // One step copies a chunk's mesh, and one makes its object.
        Engine.Step(4);
        Check(Engine.Active<MeshRenderer>().Count() == 3 && world.Tiles.Count == 0);
        Vector3 corner = world.transform.GetChild(0).position;
        Check(world.ground.GroundY(corner.x + 9, corner.z - 9) > 90, "the ground knows the tile before its objects exist");

        world.frameBudgetMsec = 1000;
        Settle(world);
        int before = Engine.Objects.Count;
        world.frameBudgetMsec = 0;
        world.focus.Clear();
        Engine.Step(4);
        Check(Engine.Objects.Count is int left && left < before && left >= before - 4);
    }

    public static void ObjectsQueriesAndTheGroundAgreeAcrossAShiftOfTheOrigin()
    {
        GroundworkWorld world = Start();
        world.ground = new GameObject().Attach(new SceneGround());
        Settle(world);
        Check(Math.Abs(world.HeightAt(100, 400).Value - Slope(100, 400)) < 1 && world.TileAt(new Vector3(100, 0, 400)).Equals(North));
        Vector3 road = world.NearestRoadPoint(new Vector3(100, 0, 400)).Value;

        var shift = new Vector3(300, 0, -50);
        world.ShiftOrigin(shift.x, shift.z);
        world.focus[0].position -= shift;
        Transform chunk = Chunk(world, Home);
        bool IsBare(Vector3 at) => world.LotAt(at) == null && (world.NearestRoadPoint(at).Value - at).magnitude > 20;
        Vector3 point = chunk.GetComponent<MeshFilter>().sharedMesh.vertices.Select(chunk.TransformPoint).Skip(200).First(IsBare);
        Check(Near(world.HeightAt(point.x, point.z), point.y) && Near(world.ground.GroundY(point.x, point.z), point.y));
        Check(Physics.IsSynced);
        Check(Near((world.ground.NearestRoadPoint(road - shift) + shift - road).magnitude, 0));
        Check(Near((world.Route(point, road - shift)[^1] + shift - road).magnitude, 0));

        Vector3 place = world.Tiles[Home].Root.position;
        world.StartStreaming();
        Check(world.ground.GroundY(point.x, point.z) == null && world.HeightAt(point.x, point.z) == null);
        Settle(world);
        Check(world.Tiles[Home].Root.position == place && place == new Vector3(-300, 0, 306));
    }

    public static void AHeightFunctionThatThrowsFailsOneTile()
    {
        GroundworkWorld world = Start((x, z) => Math.Abs(x - 128) + Math.Abs(z - 384) < 9 ? throw new ArgumentException("no survey") : 0);
        (Vector2Int Where, string Message) failure = default;
        world.tileFailed.AddListener((where, cause) => failure = (where, cause));
        Settle(world);
        Check(failure.Where.Equals(North) && failure.Message.Contains("no survey") && Engine.Log.Single().Contains("no survey") && world.Tiles.Count == 4);
        Engine.Log.Clear();
    }

    public static void AWrongRecipeChangesNothingAndAListenerMayStopIt()
    {
        GroundworkWorld world = Start();
        world.recipeJson = "{\"version\": 1, \"sead\": 3}";
        Check(Throws<GroundworkException>(world.StartStreaming).Message.Contains("sead") && world.IsStreaming);
        world.tileReady.AddListener(_ => world.gameObject.SetActive(false));
        StepUntil(() => !world.IsStreaming);
        Check(Engine.Objects.Count == 2 && Engine.Assets.All(asset => asset is Material { IsShipped: true }));
        world.startOnEnable = true;
        world.gameObject.SetActive(true);
        Engine.Step();
        Check(!world.IsStreaming && Engine.Log.Single().Contains("sead"));
        Engine.Log.Clear();
    }

    public static void DisposingIsRefusedInsideTheHeightFunctionAndEndsItOutside()
    {
        World world = null;
        int refusals = 0;
        world = new World(Recipe, "", (_, _) =>
        {
            if (Throws<GroundworkException>(world.Dispose).Status == GwStatus.ErrorBusy)
            {
                Interlocked.Increment(ref refusals);
            }
            throw new InvalidOperationException();
        });
        world.SetFocus(new GwPoint[1]);
        StepUntil(() => Volatile.Read(ref refusals) > 0);
        world.Dispose();
        int seen = refusals;
        Thread.Sleep(5);
        Check(refusals == seen && Throws<GroundworkException>(() => world.Stats()).Status == GwStatus.ErrorInvalidHandle);
    }

    private static double Slope(double x, double z) => 100 + x / 200 + z / 50;

    private static Transform Chunk(GroundworkWorld world, Vector2Int tile) => world.Tiles[tile].Root.GetChild(0);

    private static GroundworkWorld Start(Func<double, double, double> heightSource = null)
    {
        GroundworkWorld world = new GameObject().Attach(new GroundworkWorld { recipeJson = Recipe, startOnEnable = false, frameBudgetMsec = 1000 });
        world.focus.Add(new GameObject { transform = { position = new Vector3(128, 0, 128) } }.transform);
        world.HeightSource = heightSource ?? Slope;
        world.StartStreaming();
        return world;
    }

    private static void Settle(GroundworkWorld world)
    {
        Engine.Step();
        StepUntil(() => world.Stats().Waiting == 0 && world.transform.childCount == (int)world.Stats().Loaded);
    }
}
