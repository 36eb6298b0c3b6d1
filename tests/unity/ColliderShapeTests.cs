using System;
using System.Linq;
using Groundwork;
using UnityEngine;
using static Program;
using static SceneGroundTests;

/// <summary>Each collider's surface is given as Unity documents it, apart from what the package reads.</summary>
internal static class ColliderShapeTests
{
    private static readonly Rect Around = new(2, 12, 16, 16);

    public static void SolidsAreTurnedAndScaledAsThePhysicsDoes()
    {
        var box = new BoxCollider { size = new Vector3(2, 2, 1), center = new Vector3(0, 1, 1) };
        Holds(box, new Vector3(-3, 1, 2), (x, z) => Math.Abs(x - 2) <= 1 && Math.Abs(z) <= 3 ? 2 : float.NaN);
        var sphere = new SphereCollider { radius = 1, center = new Vector3(1, 0, 0) };
        Holds(sphere, new Vector3(2, 1, 3), (x, z) => MathF.Sqrt(9 - x * x - (z + 2) * (z + 2)));
        float Lying(float along, float across) => MathF.Sqrt(4 - across * across - MathF.Pow(Math.Max(0, Math.Abs(along) - 4), 2));
        Holds(new CapsuleCollider { radius = 1, height = 4, direction = 0 }, new Vector3(3, 1, 2), (x, z) => Lying(z, x));
        Holds(new CapsuleCollider { radius = 1, height = 4, direction = 2 }, new Vector3(2, 1, 3), (x, z) => Lying(x, z));
        Holds(new CapsuleCollider { radius = 1, height = 4 }, new Vector3(2, 3, 1), (x, z) => 4 + MathF.Sqrt(4 - x * x - z * z));
    }

    public static void AMeshKeepsItsFrontWhenMirroredAndAHullIsSolid()
    {
        foreach (bool convex in new[] { false, true })
        {
            MeshCollider ramp = Ramp(new Rect(0, 0, 4, 6), new Vector2(0.5f, 0));
            ramp.convex = convex;
            Holds(ramp, new Vector3(-2, 1, 1), (x, z) => Math.Abs(x) <= 3 && Math.Abs(z) <= 4 ? z / 4 : float.NaN);
        }
    }

    public static void WhatCannotBeReadOrDisagreesWithRaysCastsAndIsNamedOnce()
    {
        MeshCollider locked = Ramp(Around, default);
        locked.sharedMesh.isReadable = false;
        var wrong = new BoxCollider { size = new Vector3(16, 2, 16) };
        foreach ((Collider collider, string advice) in new (Collider, string)[] { (locked, "Read/Write"), (wrong, "skews"), (new WheelCollider(), "Use a box") })
        {
            Engine.Reset();
            Add(collider, Around, 5, "odd");
            SceneGround ground = Start(new SceneGroundSettings());
            Fill(ground, Around);
            Engine.Step(30);
            Check(ground.GroundY(9, 19) == 5 && ground.Stats().Cached == 0);
            Check(Engine.Log.Single().Contains("\"odd\"") && Engine.Log[0].Contains(advice));
            Engine.Log.Clear();
        }
    }

    public static void AMovedColliderIsFollowedAndAnEditedMeshOnRequest()
    {
        MeshCollider floor = Add(Ramp(Around, default), Around, 5);
        SceneGround ground = Start(new SceneGroundSettings());
        Fill(ground, Around);
        floor.transform.position += new Vector3(0, 2, 0);
        Engine.Step(2);
        Check(ground.GroundY(9, 19) == 7);

        floor.sharedMesh.SetVertices(Ramp(Around, new Vector2(1, 0)).sharedMesh.vertices);
        ground.Invalidate();
        Fill(ground, Around);
        ulong cached = ground.Stats().Cached;
        Check(Near(ground.GroundY(9, 19), 6) && ground.Stats().Cached > cached);
    }

    public static void ATerrainIsReadWithItsHolesAndFollowsEditsAndOnlyItsTreesCast()
    {
        var data = new TerrainData { heightmapResolution = 33, size = new Vector3(128, 50, 64), Hole = (3, 5) };
        data.SetHeights(10, 20, new[,] { { 1f } });
        data.treePrototypes = new[] { new TreePrototype { prefab = new GameObject { layer = 2 }.Attach(new CapsuleCollider { radius = 0.5f, height = 4 }).gameObject } };
        data.treeInstances = new[] { new TreeInstance { position = new Vector3(0.25f, 0, 0.25f), widthScale = 1, heightScale = 1 } };
        var land = new TerrainCollider { terrainData = data, Size = new Vector3(256, 0, 128) };
        land.Surface = (x, z) => 280 + HeightOn(data, (x - 1024) / 4, (z - 512) / 2);
        Terrain terrain = new GameObject("Hills").Attach(land).gameObject.Attach(new Terrain { Origin = new Vector3(1024, 280, 512), terrainData = data });
        land.transform.position = terrain.Origin;
        SceneGround ground = Start(new SceneGroundSettings { watchColliders = false });
        var used = new Rect(1025, 513, 60, 60);
        Fill(ground, used);
        Check(Near(ground.GroundY(1061, 551.5f), 292.5) && Near(ground.GroundY(1063, 552.5f), 305) && ground.GroundY(1037, 523) == null);
        Check(ground.Stats().Cached == 3 && ground.GroundY(1056, 528) == 280 && ground.Stats().Cached == 3);
        Check(Engine.Log.Single().Contains("trees"));
        Engine.Log.Clear();

        data.SetHeights(10, 20, new[,] { { 0.5f } });
        TerrainCallbacks.EditHeights(terrain, new RectInt(10, 20, 1, 1));
        Check(Near(ground.GroundY(1064, 552), 305));
        Fill(ground, used);
        data.Hole = null;
        TerrainCallbacks.Paint(terrain, "alphamap", new RectInt(3, 5, 1, 1));
        Check(Near(ground.GroundY(1064, 552), 305) && ground.GroundY(1037, 523) == null);
        TerrainCallbacks.Paint(terrain, "holes", new RectInt(3, 5, 1, 1));
        Check(ground.GroundY(1037, 523) == 280);
    }

    /// <summary>A cell's triangles meet between its least corner and its greatest.</summary>
    private static float HeightOn(TerrainData data, float x, float z)
    {
        (int i, int j) = ((int)x, (int)z);
        if (x < 0 || z < 0 || i >= 32 || j >= 32 || data.Hole == (i, j))
        {
            return float.NaN;
        }
        float side = x - i > z - j ? data.GetHeight(i + 1, j) : data.GetHeight(i, j + 1);
        return data.GetHeight(i, j) + Math.Max(x - i, z - j) * (side - data.GetHeight(i, j)) + Math.Min(x - i, z - j) * (data.GetHeight(i + 1, j + 1) - side);
    }

    /// <summary>The collider is turned so that its x lies along the world's -z. The surface counts from its place.</summary>
    private static void Holds(Collider collider, Vector3 scale, Func<float, float, float> surface)
    {
        Engine.Reset();
        Transform place = Add(collider, Around, 5).transform;
        place.localRotation = Quaternion.Euler(0, 90, 0);
        place.localScale = scale;
        collider.Surface = (x, z) => 5 + surface(x - 10, z - 20);
        SceneGround ground = Start(new SceneGroundSettings());
        Fill(ground, Around);
        int found = 0;
        for (int i = 0; i < 400; i++)
        {
            (float x, float z) = (2.13f + i % 20 * 0.79f, 12.21f + i / 20 * 0.77f);
            float? y = ground.GroundY(x, z);
            Check(y == null ? float.IsNaN(collider.Surface(x, z)) : Near(y, collider.Surface(x, z)), $"{collider.GetType().Name} gave {y} at {x}, {z}");
            found += y == null ? 0 : 1;
        }
        Check(found > 10 && ground.Stats().Cached == 400);
    }
}
