using System;
using System.Linq;
using Groundwork;
using Groundwork.Native;
using UnityEngine;
using static Program;

internal static class FinalizerTests
{
    private static readonly Material Fur = new() { name = "fur" }, Eyes = new() { name = "eyes" };

    public static void APrefabBecomesAnInactiveRepairedPrototypeAndNoScriptWakes()
    {
        GameObject prefab = Prefab(Playing(false)), source = Statue();
        prefab.Attach(new Waker());
        Waker.Woken = 0;
        var finalizer = new AnimatedSceneFinalizer { Strict = true, MatchByName = true };
        Verdict<GameObject> verdict = finalizer.FinalizeScene(prefab, source);
        Engine.Step();
        Check(verdict.Root != null && verdict.Root.name == "Wolf" && verdict.PlayerCount == 1);
        Check(!verdict.Root.activeSelf && verdict.Root.transform.parent == null && Waker.Woken == 0);
        finalizer.MeshInstancesInSubtree(verdict.Root).Single().TryGetComponent(out Renderer body);
        Check(body.sharedMaterials.SequenceEqual(new[] { Eyes, Eyes }));
        Check(verdict.Materials.Select(line => line.MatchedBy).SequenceEqual(new[] { GwMatchedBy.MaterialName, GwMatchedBy.Position }));
        Check(verdict.Materials[0].SourceMesh == source && Engine.Objects.Count == 5);
    }

    public static void AQueueLetsAFewThroughAndACacheDestroysWhatItDrops()
    {
        using var queue = new AnimatedSceneQueue<string>(perTick: 2);
        Array.ForEach(new[] { "wolf", "bear", "hare" }, queue.Add);
        Check(string.Concat(queue.Tick()) == "wolfbear" && queue.Tick().Single() == "hare");

        var cache = new AnimatedSceneCache(1);
        GameObject wolf = new(), bear = new();
        cache.Store("wolf", wolf);
        cache.Store("statue", null);
        Check(cache.Prototype("statue", out bool isStatic) == null && isStatic);
        cache.Store("bear", bear);
        Engine.Step();
        Check(wolf == null && cache.Prototype("wolf", out _) == null && cache.Prototype("bear", out _) == bear);
        cache.Dispose();
        Engine.Step();
        Check(bear == null);
    }

    public static void EachRejectionHasItsReasonAndLeavesNothingInPlayOrEditMode()
    {
        var finalizer = new AnimatedSceneFinalizer { Strict = true };
        var cases = new (object scene, GwRejection reason)[]
        {
            (null, GwRejection.NotAScene),
            (Fur, GwRejection.NotAScene),
            (new GameObject("Panel", true), GwRejection.RootNotSpatial),
            (Prefab(new Rigidbody()), GwRejection.NoPlayer),
            (Prefab(new Animator()), GwRejection.NoClips),
            (Prefab(new Animation()), GwRejection.NoClips),
            (Prefab(Playing(true)), GwRejection.NoTargets),
        };
        int before = Engine.Objects.Count;
        foreach (bool isPlaying in new[] { true, false })
        {
            Application.isPlaying = isPlaying;
            Check(cases.All(each => finalizer.FinalizeScene(each.scene).Rejection == each.reason));
            Engine.Step(isPlaying ? 1 : 0);
            Check(Engine.Objects.Count == before);
        }
    }

    public static void AssetsChildrenAndDestroyedObjectsAreRefusedUnharmed()
    {
        var finalizer = new AnimatedSceneFinalizer();
        GameObject prefab = Prefab(new Animation { Clips = 1 }), gone = new();
        UnityEngine.Object.DestroyImmediate(gone);
        GameObject candidate = finalizer.InstantiateCandidate(prefab).Root;
        Check(finalizer.RepairMaterials(candidate, gone).Count == 0 && finalizer.RepairMaterials(candidate, Statue()).Count == 2);
        Check(finalizer.FinalizeCandidate(prefab).Rejection == GwRejection.Attached);
        Check(finalizer.FinalizeCandidate(candidate.transform.GetChild(0).gameObject).Rejection == GwRejection.Attached);
        Check(finalizer.FinalizeCandidate(gone).Rejection == GwRejection.NoNode);
        Engine.Step();
        Check(finalizer.FinalizeCandidate(candidate).Root == candidate && prefab != null);
    }

    public static void WideTreesAreListedInOrder()
    {
        var root = new GameObject();
        var players = Enumerable.Range(0, 100).Select(_ => new GameObject().Attach(new Animator()).gameObject).ToList();
        players.ForEach(player => player.transform.SetParent(root.transform, false));
        Check(new AnimatedSceneFinalizer().AnimationPlayersInSubtree(root).SequenceEqual(players));
    }

    public static void CollectionsBetweenCallbacksAreHarmlessAndAnExceptionFreesTheCandidate()
    {
        GameObject prefab = Prefab(Playing(false));
        var finalizer = new AnimatedSceneFinalizer { MatchByName = true };
        Check(finalizer.FinalizeScene(prefab, Statue(new Meddler(Collect))).Root != null);
        GameObject source = Statue(new Meddler(() => throw new FormatException()));
        Engine.Step();
        int before = Engine.Objects.Count;
        Throws<FormatException>(() => finalizer.FinalizeScene(prefab, source));
        Engine.Step();
        Check(Engine.Objects.Count == before);
    }

    private static Animator Playing(bool isEmpty) =>
        new() { runtimeAnimatorController = new() { animationClips = new[] { new AnimationClip { empty = isEmpty } } } };

    /// <summary>Its mesh has two surfaces, but its renderer only one material.</summary>
    private static GameObject Prefab(Component player)
    {
        var root = new GameObject("Wolf") { scene = default };
        var skin = new SkinnedMeshRenderer { sharedMesh = new Mesh { subMeshCount = 2 }, sharedMaterials = new[] { new Material { name = "eyes" } } };
        new GameObject("Body").Attach(skin).transform.SetParent(root.transform, false);
        return root.Attach(player).gameObject;
    }

    private static GameObject Statue(Material first = null)
    {
        var statue = new GameObject("Statue");
        statue.Attach(new MeshFilter { sharedMesh = new Mesh { subMeshCount = 2 } });
        return statue.Attach(new MeshRenderer { sharedMaterials = new[] { first ?? Fur, Eyes } }).gameObject;
    }

    private sealed class Waker : MonoBehaviour
    {
        public static int Woken { get; set; }

        internal void OnEnable() => Woken += gameObject.activeInHierarchy ? 1 : 0;
    }

    /// <summary>Runs something in the middle of a callback.</summary>
    private sealed class Meddler : Material
    {
        private readonly Action meddle;

        public Meddler(Action meddle) => this.meddle = meddle;

        public override string name
        {
            get
            {
                meddle();
                return "meddler";
            }
        }
    }
}
