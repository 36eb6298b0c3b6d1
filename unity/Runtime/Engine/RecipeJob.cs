using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Threading;
using Groundwork.Native;

namespace Groundwork
{
    /// <summary>One build on a thread of its own, as far as it goes without the engine. It owns its results: read them when it is done.</summary>
    internal sealed class RecipeJob : IDisposable
    {
        private readonly CancellationTokenSource cancel = new();
        private readonly Thread thread;
        private volatile float progress;
        private ExceptionDispatchInfo failure;

        public RecipeJob(Func<Action<double>, CancellationToken, IGenerated> generate, bool wantsGrid)
        {
            thread = new Thread(() => Run(generate, wantsGrid)) { Name = "Groundwork", IsBackground = true };
            thread.Start();
        }

        public float Progress => progress;

        public bool IsDone => thread.Join(0);

        /// <summary>Arranged for Unity, until it is taken.</summary>
        public Model Model { get; private set; }

        /// <summary>The kit that the model's keys lead into.</summary>
        public KitModel[] Models { get; set; } = Array.Empty<KitModel>();

        public TerrainGrid Grid { get; private set; }

        public IReadOnlyList<Problem> Problems { get; private set; }

        public Heightfield Terrain { get; private set; }

        /// <summary>Null, like the lots and the mask, unless it is a city.</summary>
        public Plan Plan { get; private set; }

        public GwLot[] Lots { get; private set; }

        public LotInfo[] LotInfos { get; private set; }

        public byte[] RoadMask { get; private set; }

        /// <summary>Null unless it is a bundle. One that was refused has a report and no manifest.</summary>
        public BundleReport Report { get; private set; }

        public BundleManifest Manifest { get; private set; }

        public void ThrowIfFailed() => failure?.Throw();

        public void Wait() => thread.Join();

        /// <summary>Lets go of what the schedule now holds.</summary>
        public void DropModel()
        {
            Model?.Dispose();
            (Model, Grid) = (null, null);
        }

        /// <summary>Stops the thread and waits for it, so that no native call outlives a domain reload.</summary>
        public void Dispose()
        {
            cancel.Cancel();
            thread.Join();
            cancel.Dispose();
            DropModel();
            Terrain?.Dispose();
            Plan?.Dispose();
        }

        private void Run(Func<Action<double>, CancellationToken, IGenerated> generate, bool wantsGrid)
        {
            try
            {
                using IGenerated made = generate(done => progress = (float)done, cancel.Token);
                using Model model = made.GetModel();
                (Model, Problems, Terrain) = (model.Arrange(), made.GetProblems(), made.GetTerrain());
                if (made is City city)
                {
                    Plan = city.GetPlan();
                    LotInfos = Plan.LotInfos();
                    (Lots, RoadMask) = (Plan.Lots(), city.GetRoadMask());
                }
                else if (made is Bundle bundle)
                {
                    (Report, Manifest) = (bundle.Report, bundle.Manifest);
                }
                cancel.Token.ThrowIfCancellationRequested();
                Grid = wantsGrid && Terrain != null ? new TerrainGrid(Terrain, Plan != null) : null;
            }
            catch (Exception exception)
            {
                Report ??= (exception as BundleRefusedException)?.Report;
                failure = ExceptionDispatchInfo.Capture(exception);
            }
        }
    }
}
