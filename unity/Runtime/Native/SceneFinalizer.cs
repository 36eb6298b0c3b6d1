using System;
using System.Collections.Generic;
using System.Linq;

namespace Groundwork.Native
{
    /// <summary>A host's scene tree. Nodes and materials are its own objects, compared with Equals.</summary>
    public interface ISceneHost
    {
        /// <summary>A detached tree, or null if <paramref name="scene"/> is not a scene.</summary>
        object Instantiate(object scene);

        void Free(object root);
        IReadOnlyList<object> Children(object node);
        GwRoles Roles(object node);
        int SurfaceCount(object mesh);
        object GetMaterial(object mesh, int surface);
        void SetMaterial(object mesh, int surface, object material);
        string Name(object nodeOrMaterial);
        GwClips Clips(object player);
    }

    /// <summary>How one surface got its material. <see cref="SourceMesh"/> is null if it got none.</summary>
    public sealed class SurfaceMatch<TNode>
    {
        public TNode Mesh { get; internal set; }
        public int Surface { get; internal set; }
        public GwMatchedBy MatchedBy { get; internal set; }
        public TNode SourceMesh { get; internal set; }
        public int SourceSurface { get; internal set; }
    }

    /// <summary>What became of a candidate.</summary>
    public sealed class Verdict<TNode>
    {
        /// <summary>The tree that the caller now owns, or null.</summary>
        public TNode Root { get; internal set; }

        public int PlayerCount { get; internal set; }
        public GwRejection Rejection { get; internal set; }
        public IReadOnlyList<SurfaceMatch<TNode>> Materials { get; internal set; }
    }

    /// <summary>
    /// Turns an animated scene into a prototype, or frees it. An exception from the host is thrown
    /// again after the candidate has been freed.
    /// </summary>
    public unsafe class SceneFinalizer<TNode> where TNode : class
    {
        private readonly ISceneHost host;

        public SceneFinalizer(ISceneHost host)
        {
            Status.CheckVersion();
            this.host = host ?? throw new ArgumentNullException(nameof(host));
        }

        public GwFinalizeOptions Options { get; set; }

        /// <summary>Makes a detached candidate. A root that is not spatial is freed.</summary>
        public Verdict<TNode> InstantiateCandidate(object scene)
        {
            using var call = new NodeCall(host);
            GwNodes nodes = call.Table;
            GwVerdict verdict;
            Status.Check(Api.gw_instantiate_candidate(&nodes, call.IdOf(scene), &verdict));
            return Read(call, verdict);
        }

        /// <summary>Overrides each surface under the target with the material that the source draws there.</summary>
        public IReadOnlyList<SurfaceMatch<TNode>> RepairMaterials(TNode target, TNode source)
        {
            using var call = new NodeCall(host);
            GwNodes nodes = call.Table;
            Status.Check(Api.gw_repair_materials(&nodes, call.IdOf(target), call.IdOf(source), Options, NodeCall.Report));
            return Read(call, default).Materials;
        }

        /// <summary>Hands back an animated candidate, and frees any other that has no parent.</summary>
        public Verdict<TNode> FinalizeCandidate(TNode candidate)
        {
            using var call = new NodeCall(host);
            GwNodes nodes = call.Table;
            GwVerdict verdict;
            Status.Check(Api.gw_finalize_candidate(&nodes, call.IdOf(candidate), Options, &verdict));
            return Read(call, verdict);
        }

        /// <summary>Instantiates, repairs and finalizes in one call.</summary>
        public Verdict<TNode> FinalizeScene(object scene, TNode materialSource = null)
        {
            using var call = new NodeCall(host);
            GwNodes nodes = call.Table;
            GwVerdict verdict;
            Status.Check(Api.gw_finalize_scene(
                &nodes, call.IdOf(scene), call.IdOf(materialSource), Options, NodeCall.Report, &verdict));
            return Read(call, verdict);
        }

        /// <summary>The nodes with one role at or under the root, in depth-first preorder.</summary>
        public TNode[] Inventory(TNode root, GwRoles role)
        {
            using var call = new NodeCall(host);
            GwNodes nodes = call.Table;
            var found = Array.Empty<ulong>();
            nuint count = 32;
            while (count > (nuint)found.Length)
            {
                found = new ulong[count];
                fixed (ulong* to = found)
                {
                    Status.Check(Api.gw_inventory(&nodes, call.IdOf(root), role, to, count, &count));
                }
            }
            return found.Take((int)count).Select(id => (TNode)call[id]).ToArray();
        }

        private static Verdict<TNode> Read(NodeCall call, GwVerdict verdict) => new()
        {
            Root = (TNode)call[verdict.Root],
            PlayerCount = (int)verdict.PlayerCount,
            Rejection = verdict.Rejection,
            Materials = call.Matches.ConvertAll(line => new SurfaceMatch<TNode>
            {
                Mesh = (TNode)call[line.Mesh],
                Surface = (int)line.Surface,
                MatchedBy = line.MatchedBy,
                SourceMesh = (TNode)call[line.SourceMesh],
                SourceSurface = (int)line.SourceSurface,
            }),
        };
    }
}
