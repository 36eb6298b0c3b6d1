using System;
using System.IO;
using System.IO.Compression;
using System.Runtime.CompilerServices;
using Groundwork;
using Groundwork.Native;
using UnityEngine;

internal static class Examples
{
    private static void Main()
    {
        foreach (Action<Transform> example in new Action<Transform>[] { Ground, Site, Bundle, World, Streets, Models, Finalizer })
        {
            Engine.Reset();
            example(new GameObject("Player").transform);
        }
    }

    private static void Ground(Transform transform)
    {
        new GameObject().Attach(new BoxCollider { Size = new Vector3(50, 0, 50) }).transform.position = new Vector3(0, 2, 0);
        Physics.SyncTransforms();
        SceneGround ground = new GameObject().Attach(new SceneGround());
        var position = new Vector3(3, 0, 4);
        // example: ground.GroundY
        Check(transform.position == new Vector3(3, 2, 4));
    }

    private static void Site(Transform player)
    {
        GroundworkSite site = new GameObject().Attach(new GroundworkSite());
        // example: site.built
        StepUntil(() => player.position != Vector3.zero);
        Check(site.Problems.Count == 0);
    }

    private static void Bundle(Transform player)
    {
        SceneBundle bundle = new GameObject().Attach(new SceneBundle());
        ZipFile.CreateFromDirectory("files/hall", "hall.zip");
        var download = new { downloadHandler = new { data = File.ReadAllBytes("hall.zip") } };
        static void ShowIssues(string message, object issues) => throw new InvalidOperationException(message);
        // example: bundle.Zip
        StepUntil(() => player.position == new Vector3(2, 1, -3));
    }

    private static void World(Transform player)
    {
        GroundworkWorld world = new GameObject().Attach(new GroundworkWorld { startOnEnable = false });
        world.focus.Add(new GameObject().transform);
        player.gameObject.SetActive(false);
        // example: world.tileReady
        StepUntil(() => player.gameObject.activeSelf);
    }

    private static void Streets(Transform car)
    {
        GroundworkCity city = new GameObject().Attach(new GroundworkCity { recipeJson = "{\"version\": 1, \"land\": {\"width\": 240, \"depth\": 240}}" });
        StepUntil(() => !city.IsBuilding);
        var from = new Vector3(-70, 0, 0);
        var to = new Vector3(70, 0, 0);
        const float deltaTime = 100;
        // example: new Travellers
        Check(cars.State(0).Status == GwTravellerStatus.Arrived && car.position.x > 30);
    }

    private static void Models(Transform transform)
    {
        (string path, ModelLook look) = ("files/slope.asc", new ModelLook());
        // example: new ModelObjects
        Check(objects.Terrain != null && objects.Root.parent == transform);
    }

    private static void Finalizer(Transform player)
    {
        GameObject prefab = new GameObject("Wolf") { scene = default }.Attach(new Animator()).gameObject;
        GameObject staticModel = player.gameObject;
        // example: FinalizeScene
        Check(verdict.Root != prefab && verdict.Root.name == "Wolf" && !verdict.Root.activeSelf);
    }

    private static void StepUntil(Func<bool> done, [CallerLineNumber] int line = 0)
    {
        for (int frame = 0; !done(); frame++)
        {
            Check(frame < 60000, line);
            System.Threading.Thread.Sleep(1);
            Engine.Step();
        }
    }

    private static void Check(bool held, [CallerLineNumber] int line = 0)
    {
        if (!held)
        {
            throw new InvalidOperationException($"line {line}: {string.Join("; ", Engine.Log)}");
        }
    }
}
