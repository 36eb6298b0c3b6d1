using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading;
using Groundwork;
using Groundwork.Native;
using Groundwork.Samples;
using UnityEngine;
using UnityEngine.SceneManagement;
using static Program;

internal static class SceneGroundTests
{
    public static void TheSharedScenariosHold()
    {
        SceneGround ground = null;
        foreach (string line in File.ReadLines("tests/scenarios.txt").Where(line => line.Length > 0 && line[0] != '#'))
        {
            string[] words = line.Split(' ');
            float[] n = words.Where(word => !char.IsLetter(word[0])).Select(word => float.Parse(word, CultureInfo.InvariantCulture)).ToArray();
            // The scenarios are right-handed, so each z is negated here.
            Rect Area() => Rect.MinMaxRect(n[0], -n[3], n[2], -n[1]);
            switch (words[0])
            {
                case "scenario":
                    Engine.Reset();
                    ground = Start(new SceneGroundSettings { ignore = new[] { "roof" } });
                    break;
                case "slab" or "mover":
                    Collider slab = Add(n[5] == 0 ? new BoxCollider() : (Collider)Ramp(Area(), new Vector2(n[5], -n[6])), Area(), n[4], words[1]);
                    _ = words[0] == "mover" ? slab.gameObject.Attach(new Rigidbody()) : null;
                    break;
                case "remove":
                    UnityEngine.Object.Destroy(Engine.Objects.Find(item => item.name == words[1]));
                    break;
                case "tick":
                    Engine.Step((int)n[0]);
                    break;
                case "fill":
                    Fill(ground, Area());
                    break;
                default:
                    ulong cached = ground.Stats().Cached;
                    Check(words[0] switch
                    {
                        "invalidate" => ground.Invalidate(Area()) == n[4],
                        "below" => IsBelow(ground, new Vector3(n[0], n[1], -n[2]), n[3]) && ground.Stats().Cached == cached + 2,
                        "normal" => Near((ground.GroundAt(n[0], -n[1]).Normal - new Vector3(n[2], n[3], -n[4])).magnitude, 0),
                        "none" => ground.GroundAt(n[0], -n[1]).Answer == GwAnswer.NoGround,
                        _ => Near(ground.GroundY(n[0], -n[1]), n[2]) && words[0] == (ground.Stats().Cached > cached ? "cached" : "exact"),
                    }, line);
                    break;
            }
        }
    }

    public static void TheInspectorsDefaultsAreTheLibrarys()
    {
        var shown = new SceneGroundSettings();
        foreach (var setting in typeof(GroundSettings).GetProperties().Where(each => each.PropertyType.IsPrimitive && each.Name != "CollisionMask"))
        {
            object value = shown.GetType().GetField(char.ToLowerInvariant(setting.Name[0]) + setting.Name[1..]).GetValue(shown);
            float AsFloat(object number) => Convert.ToSingle(number, CultureInfo.InvariantCulture);
            Check(AsFloat(value) == AsFloat(setting.GetValue(new GroundSettings())), setting.Name);
        }
    }

    public static void SampledFillsAreBatched()
    {
        Add(new BoxCollider(), new Rect(-200, -200, 400, 400), 1);
        SceneGround ground = Start(new SceneGroundSettings { sampling = true });
        Fill(ground, new Rect(-15, -15, 30, 30));
        Check(Physics.BatchedRays > 3000 && ground.GroundY(1, 2) == 1 && ground.Stats().Cached == 1);
    }

    public static void AWarmQueryAllocatesNothing()
    {
        SceneGround ground = StartOnFloor();
        var points = Enumerable.Range(0, 600).Select(index => new Vector2(index / 50f, 3)).ToArray();
        var heights = new float[points.Length];
        long allocated = 0;
        for (int warmedUp = 0; warmedUp < 2; warmedUp++)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            ground.GroundYMany(points, heights);
            Check(ground.GroundY(1, 2) == 1 && ground.GroundYBelow(new Vector3(1, 5, 2)) == 1 && ground.GroundAt(1, 2).Collider != null);
            allocated = GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Check(allocated == 0 && heights.All(y => y == 1), $"{allocated} bytes");
    }

    public static void OnlyStaticSolidCollidersOnTheMaskAreGroundEvenPastAFullBuffer()
    {
        var area = new Rect(0, 0, 8, 8);
        Enumerable.Range(0, 40).ToList().ForEach(depth => Add(new BoxCollider(), area, -depth));
        Add(new BoxCollider { isTrigger = true }, area, 1);
        Add(new CharacterController(), area, 2);
        Add(new BoxCollider(), area, 3).gameObject.Attach(new ArticulationBody());
        Add(new BoxCollider(), area, 4).gameObject.layer = 2;
        Add(new BoxCollider(), area, 5).transform.SetParent(new GameObject { tag = "Foliage" }.transform, true);
        SceneGround ground = Start(new SceneGroundSettings { ignore = new[] { "Fol", "Un" } });
        Check(ground.Cast(4, 4) == 0 && ground.Stats().Moving == 2);
        Fill(ground, area);
        Check(ground.GroundY(4, 4) == 0 && ground.Stats().Cached == 1);
    }

    public static void SceneLoadsDropTilesAndListenersMayCallBack()
    {
        SceneGround ground = StartOnFloor();
        var changes = new List<GroundChange>();
        ground.groundChanged.AddListener(change =>
        {
            changes.Add(change);
            Check(ground.GroundY(99, 99) == 1);
        });
        Add(new BoxCollider(), new Rect(2, 4, 2, 2), 3);
        Physics.SyncTransforms();
        SceneManager.Loaded(LoadSceneMode.Additive);
        Check(ground.GroundY(3, 5) == 3);
        SceneManager.Loaded(LoadSceneMode.Single);
        Engine.Step();
        Check(changes.Select(change => change.Reason).SequenceEqual(new[] { "colliders", "engine.scene.entered" }));
        Check(changes[0].Area?.yMin == 4 && changes[1].Area == null && changes[1].Tiles >= 3);
    }

    public static void DisablingReleasesEverythingAsADomainReloadNeeds()
    {
        SceneGround ground = StartOnFloor();
        ground.gameObject.SetActive(false);
        Check(!SceneManager.HasListeners);
        Throws<InvalidOperationException>(() => ground.GroundY(0, 0));
        ground.gameObject.SetActive(true);
        Check(ground.GroundY(0, 0) == 1 && ground.Stats().Tiles == 0);
    }

    public static void BadSettingsAndASecondProviderAreLogged()
    {
        Start(new SceneGroundSettings { tileCells = 1 });
        Check(Engine.Log.Single().Contains("tile_cells is 1"));
        Start(new SceneGroundSettings());
        Check(Engine.Log[1].Contains("two providers"));
        Engine.Log.Clear();
    }

    public static void TheWorldAndSpawnAreInUnitysAxes()
    {
        Add(new BoxCollider(), new Rect(0, 10, 8, 8), 2);
        SceneGround ground = Start(new SceneGroundSettings { bounds = new Rect(0, 10, 20, 50), spawn = new Vector3(3, 9, 14), spawnYaw = 30 });
        Bounds announced = default;
        ground.worldReady.AddListener(bounds => announced = bounds);
        ground.ChoosingSpawn += (ref Spawn spawn) => spawn.Yaw += spawn.Position.z;
        Engine.Step();
        Check(announced.center == new Vector3(10, -1000, 35) && ground.Extent() == 50);
        Check(ground.Inside(new Vector3(1, 0, 20)) && !ground.Inside(new Vector3(1, 0, -20)));
        Check(ground.DefaultSpawn().Position == new Vector3(3, 2, 14) && Near(ground.DefaultSpawn().Yaw, 44));
        Check(ground.NearestRoadPoint(new Vector3(5, 9, 12)) == new Vector3(5, 2, 12));
    }

    public static void AWorkerReadsWithoutTouchingThePhysics()
    {
        SceneGround ground = StartOnFloor();
        float?[] answers = null;
        var worker = new Thread(() => answers = new[] { ground.GroundY(1, 1), ground.GroundY(99, 99) });
        worker.Start();
        worker.Join();
        Check(answers[0] == 1 && answers[1] == null);
    }

    public static void GizmosAndTheSampleWork()
    {
        SceneGround ground = StartOnFloor();
        Gizmos.Cubes.Clear();
        Engine.Send(ground, "OnDrawGizmosSelected");
        Check(Gizmos.Cubes.Count(cube => cube.colour.b == 1 && cube.centre.y == 1) == 4 * 256);
        var child = new GameObject().transform;
        child.SetParent(new GameObject().Attach(new StayOnGround { ground = ground }).transform, true);
        Engine.Step();
        Check(child.position.y == 1);
    }

    private static bool IsBelow(SceneGround ground, Vector3 position, float y)
    {
        var heights = new float[1];
        ground.GroundYBelowMany(new[] { position }, heights);
        return Near(ground.GroundYBelow(position), y) && Near(heights[0], y);
    }

    /// <summary>Its triangles go clockwise from above, as Unity's do.</summary>
    internal static MeshCollider Ramp(Rect area, Vector2 slope)
    {
        Vector3 Corner(int x, int z) => new(x * area.width / 2, (x * area.width * slope.x + z * area.height * slope.y) / 2, z * area.height / 2);
        var mesh = new Mesh();
        mesh.SetVertices(new[] { Corner(-1, -1), Corner(-1, 1), Corner(1, 1), Corner(1, -1) });
        mesh.SetIndices(new[] { 0, 1, 2, 0, 2, 3 }, MeshTopology.Triangles, 0);
        return new MeshCollider { sharedMesh = mesh };
    }

    internal static T Add<T>(T collider, Rect area, float y, string name = "") where T : Collider
    {
        collider.Size = new Vector3(area.width, 0, area.height);
        new GameObject(name).Attach(collider).transform.position = new Vector3(area.center.x, y, area.center.y);
        return collider;
    }

    internal static SceneGround Start(SceneGroundSettings settings)
    {
        Physics.SyncTransforms();
        return new GameObject("Ground").Attach(new SceneGround { settings = settings });
    }

    private static SceneGround StartOnFloor()
    {
        Add(new BoxCollider(), new Rect(-200, -200, 400, 400), 1);
        SceneGround ground = Start(new SceneGroundSettings());
        Fill(ground, new Rect(-15, -15, 30, 30));
        return ground;
    }

    internal static void Fill(SceneGround ground, Rect area)
    {
        ground.Prefetch(area);
        for (int step = 0; step == 0 || ground.Stats().Queued > 0; step++)
        {
            Check(step < 100000, "the queue never emptied");
            Engine.Step();
        }
    }
}
